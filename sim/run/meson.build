library_sources += files('launch.c', 'options.c', 'preview.c', 'result.c', 'run.c', 'stage.c', 'tensors.c')

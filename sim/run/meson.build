library_sources += files('launch.c', 'options.c', 'result.c', 'run.c', 'stage.c', 'tensors.c')

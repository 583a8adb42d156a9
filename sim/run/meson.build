library_sources += files('cube_tilings.c', 'files_read.c', 'inspect.c', 'launch.c', 'options.c', 'own_tiling.c', 'pace.c', 'preview.c', 'result.c', 'run.c', 'sampled.c', 'stage.c', 'tensors.c')

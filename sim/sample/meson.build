library_sources += files('compare.c', 'dataflow.c', 'parts.c', 'tiles.c')

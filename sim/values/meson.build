library_sources += files('executor.c')

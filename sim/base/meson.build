library_sources += files('data.c', 'error.c')

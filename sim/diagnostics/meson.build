library_sources += files('sites.c')

library_sources += files('accuracy.c', 'cann_ini.c', 'copy.c', 'hardware.c', 'open.c', 'platform.c', 'profile.c', 'queries.c')

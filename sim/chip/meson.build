library_sources += files('cann_ini.c', 'copy.c', 'hardware.c', 'open.c', 'platform.c', 'profile.c', 'queries.c')

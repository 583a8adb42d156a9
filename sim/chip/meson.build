library_sources += files('cann_ini.c', 'hardware.c', 'open.c', 'platform.c', 'profile.c', 'queries.c')

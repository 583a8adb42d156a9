library_sources += files('executor.c', 'gm_reach.c', 'queues.c')

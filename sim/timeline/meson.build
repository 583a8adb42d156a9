library_sources += files('events.c', 'file.c', 'index.c', 'read_tables.c', 'recorder.c', 'write_tables.c')

record_sources = files('record.c', 'record_file.c', 'row.c', 'space.c', 'values.c')
library_sources += record_sources + files('stored.c')

library_sources += files('data.c', 'error.c')
library_sources += files('json.c', 'names.c')

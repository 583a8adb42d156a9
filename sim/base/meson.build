library_sources += files('folder.c', 'page.c')
library_sources += files('csv.c', 'data.c', 'error.c')
library_sources += files('json.c', 'names.c')

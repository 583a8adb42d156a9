library_sources += files('sites.c')
library_sources += files('labels.c')

library_sources += files('sites.c')
library_sources += files('dialect.c', 'labels.c', 'variable_names.c')

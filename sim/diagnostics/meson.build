library_sources += files('dialect.c', 'findings.c', 'labels.c', 'sites.c', 'variable_names.c')

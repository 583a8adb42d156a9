library_sources += files('baseline.c', 'exports.c', 'gate.c', 'search.c')

library_sources += files('chain.c', 'dump.c', 'elements.c', 'journal.c', 'marks.c', 'show.c', 'sources.c')

isa_sources += files('../atomic.c', '../numbers.c', 'families.c')

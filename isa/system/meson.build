isa_sources += files('atomic_modes.c', 'bits.c', 'cache.c', 'families.c', 'sync.c', 'variables.c')

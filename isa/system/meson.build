isa_sources += files('families.c')

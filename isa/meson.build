isa_sources = files('decode.c', 'footprint.c', 'machine.c', 'simd_level.c', 'table.c')
isa_parts = []
subdir('system')
subdir('vector')
subdir('cube')
library_sources += isa_sources
library_parts += isa_parts
subdir('header')

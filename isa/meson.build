isa_sources = files(
  'arch_2201.c',
  'architecture.c',
  'atomic.c',
  'decode.c',
  'machine.c',
  'numbers.c',
  'simd_level.c',
  'status.c',
  'table.c',
)
isa_parts = []
subdir('system')
subdir('vector')
subdir('cube')
isa_library = static_library(
  'aicsim-isa',
  isa_sources,
  include_directories: project_includes,
  dependencies: library_deps,
  pic: true,
)
library_parts += [isa_library, isa_parts]
subdir('header')
subdir('reference')

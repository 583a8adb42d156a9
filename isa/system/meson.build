isa_sources += files(
  'atomic_modes.c',
  'bits.c',
  'cache.c',
  'sync.c',
  'uncached.c',
  'unpublished.c',
  'variables.c',
)

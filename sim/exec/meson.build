library_sources += files(
  'allocations.c',
  'copies.c',
  'events.c',
  'handles.c',
  'launches.c',
  'program.c',
  'requests.c',
  'spans.c',
  'streams.c',
  'tiling_pins.c',
)

library_sources += files(
  'allocations.c',
  'copies.c',
  'events.c',
  'handles.c',
  'launch_memory.c',
  'launches.c',
  'problems.c',
  'program.c',
  'requests.c',
  'spans.c',
  'streams.c',
  'tiling_pins.c',
)

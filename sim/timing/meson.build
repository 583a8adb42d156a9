library_sources += files(
  'banks.c',
  'clock.c',
  'constants.c',
  'cross_core.c',
  'fifo.c',
  'intake.c',
  'l2.c',
  'memory.c',
  'model.c',
  'path.c',
  'pipes.c',
  'tally.c',
)

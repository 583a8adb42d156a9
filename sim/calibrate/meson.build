library_sources += files(
  'fit.c',
  'measurements.c',
  'plot.c',
  'predict.c',
  'profiler.c',
  'regression.c',
  'score.c',
  'study.c',
  'summary.c',
  'tape.c',
)

suites += {
  'check': files(
    'examples.c',
    'mutants.c',
    'stream.c',
    'stream_model.c',
    'stream_run.c',
    'test_boxes.c',
    'test_catalogue.c',
    'test_faults.c',
    'test_index.c',
    'test_memory.c',
    'test_mutants.c',
    'test_ordering.c',
    'test_repeats.c',
    'test_reports.c',
    'test_styles.c',
  ),
}
bench_sources += files('bench_check.c')

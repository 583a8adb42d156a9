suites += {
  'report': files(
    'stream.c',
    'test_advice.c',
    'test_cures.c',
    'test_diff.c',
    'test_explanation.c',
    'test_folder.c',
    'test_locale.c',
    'test_pattern.c',
    'test_profiler_files.c',
    'test_summary.c',
    'test_trace.c',
  ),
}

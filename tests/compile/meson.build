suites += {
  'compile': files(
    'probe.c',
    'test_cache.c',
    'test_calls.c',
    'test_debugging.c',
    'test_errors.c',
    'test_manual.c',
    'test_spelling.c',
  ),
}

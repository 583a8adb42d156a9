suites += {
  'compile': files(
    '../cpp/support/entries.c',
    'probe.c',
    'test_builds.c',
    'test_cache.c',
    'test_calls.c',
    'test_debugging.c',
    'test_errors.c',
    'test_manual.c',
    'test_scalar_code.c',
    'test_spelling.c',
  ),
}
bench_sources += files('bench_compile.c')

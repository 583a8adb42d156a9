suites += {
  'workloads': files(
    'runs.c',
    'test_attention.c',
    'test_attention_files.c',
    'test_attention_stream.c',
    'test_concat.c',
    'test_mutants.c',
    'test_operators.c',
    'test_rows.c',
    'test_teaching.c',
  ),
}
bench_sources += files('bench_attention.c', 'bench_operators.c')

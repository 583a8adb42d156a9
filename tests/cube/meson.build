suites += {
  'cube': files(
    'model.c',
    'test_copies.c',
    'test_executor.c',
    'test_fixpipe.c',
    'test_intrinsics.c',
    'test_load_3d.c',
    'test_loads.c',
    'test_mmad.c',
    'test_table.c',
  ),
}
bench_sources += files('bench_matmul.c')

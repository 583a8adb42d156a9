suites += {
  'vector': files(
    'number_model.c',
    'shape.c',
    'test_arithmetic.c',
    'test_compares.c',
    'test_conversions.c',
    'test_copies.c',
    'test_gathers.c',
    'test_intrinsics.c',
    'test_kernels.c',
    'test_reductions.c',
    'test_rules.c',
    'test_sorts.c',
    'test_table.c',
    'test_transposes.c',
    'test_twins.c',
    'trial.c',
  ),
}
bench_sources += files('bench_vector.c')

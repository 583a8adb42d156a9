suites += {'tune': files('studies.c', 'test_effort.c', 'test_reuse.c', 'test_shapes.c', 'test_shards.c', 'test_sweep.c', 'test_tune.c', 'test_values.c')}
bench_sources += files('bench_tuning.c')

suites += {'engine': files('kernels.c', 'test_card_behaviour.c', 'test_faults.c', 'test_launch.c', 'test_system_calls.c')}
bench_sources += files('bench_run.c')

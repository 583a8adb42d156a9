suites += {'engine': files('kernels.c', 'test_card_behaviour.c', 'test_faults.c', 'test_launch.c', 'test_pages.c', 'test_repeats.c', 'test_system_calls.c')}
bench_sources += files('bench_pages.c', 'bench_run.c')

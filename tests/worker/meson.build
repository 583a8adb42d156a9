suites += {'worker': files('test_arrays.c', 'test_tuner.c', 'test_worker.c')}

suites += {'compile': files('probe.c', 'test_calls.c')}

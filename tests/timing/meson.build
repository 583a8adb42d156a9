suites += {'timing': files('script.c', 'test_banks.c', 'test_cores.c', 'test_pipes.c')}

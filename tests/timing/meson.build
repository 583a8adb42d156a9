suites += {'timing': files('script.c', 'test_banks.c', 'test_cores.c', 'test_l2.c', 'test_memory.c', 'test_pipes.c', 'test_rows.c')}

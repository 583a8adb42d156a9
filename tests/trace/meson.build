suites += {'trace': files('planted.c', 'test_chain.c', 'test_dump.c', 'test_integers.c')}

suites += {'cli': files('test_run.c', 'test_stored.c', 'test_survival.c', 'test_tutorial.c')}

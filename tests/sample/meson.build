suites += {'sample': files('test_verdicts.c')}

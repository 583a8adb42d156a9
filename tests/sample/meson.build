suites += {'sample': files('test_verdicts.c', 'test_winners.c')}

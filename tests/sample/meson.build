suites += {'sample': files('test_verdicts.c', 'test_winners.c')}
bench_sources += files('bench_winner.c')

suites += {'exec': files('test_programs.c')}

suites += {'package': files('test_install.c')}

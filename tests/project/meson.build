suites += {'project': files('test_projects.c')}

suites += {'timeline': files('test_events.c', 'test_file.c')}

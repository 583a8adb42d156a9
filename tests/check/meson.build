suites += {'check': files('examples.c', 'stream.c', 'stream_model.c', 'stream_run.c', 'test_ordering.c', 'test_reports.c')}

suites += {'cpp-engine': cpp_support + files('test_auto_sync.c', 'test_polling.c', 'test_scalar_time.c', 'test_wording.c')}

suites += {'kernels': files('test_elementwise.c', 'test_tpipe.c')}

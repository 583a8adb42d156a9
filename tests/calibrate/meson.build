suites += {'calibrate': files('test_fit.c', 'test_gate.c', 'test_kernels.c', 'test_measurements.c')}

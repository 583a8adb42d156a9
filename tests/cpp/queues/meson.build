suites += {'cpp-queues': cpp_support + files('test_tensors.c')}

suites += {'cpp-queues': cpp_support + files('test_queues.c', 'test_tensors.c')}

suites += {'cpp-cube': cpp_support + files('test_copies.c', 'test_loads.c', 'test_products.c')}

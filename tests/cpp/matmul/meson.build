suites += {'cpp-matmul': cpp_support + files('products.c', 'test_cube.c', 'test_mixed.c', 'test_same_as_c.c', 'test_tiling.c')}

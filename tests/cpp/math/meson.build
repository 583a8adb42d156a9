suites += {'cpp-math': cpp_support + files('../vector/rows.c', 'stage.c', 'test_formulas.c', 'test_host.c', 'test_refusals.c', 'test_shapes.c')}

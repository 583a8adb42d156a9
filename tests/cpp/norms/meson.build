suites += {'cpp-norms': cpp_support + files('test_rows.c')}

suites += {'cpp-vector': cpp_support}

suites += {'cpp-cube': cpp_support}

# suites += {'cpp-math': cpp_support + files()}

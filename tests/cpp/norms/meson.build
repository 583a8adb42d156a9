# suites += {'cpp-norms': cpp_support + files()}

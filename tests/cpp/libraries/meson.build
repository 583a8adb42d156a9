suites += {'cpp-libraries': cpp_support + files('test_language.c', 'test_libraries.c')}

suites += {'cpp-libraries': cpp_support + files('test_generated.c', 'test_language.c', 'test_libraries.c')}

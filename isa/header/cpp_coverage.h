#pragma once

#include <stdbool.h>

// Prints the end of docs/coverage.md: which of the vendor's C++ names our headers declare, and which they lack.
bool print_cpp_coverage(const char *generated_folder);

// A tensor's contents in a file: .npy, or else raw elements. Every error begins with the path.
#pragma once

#include "sim/case/plan.h"

// Checks the size and the type, and reads no elements.
bool tensor_file_check(const char *path, const aicsim_tensor *tensor, char **error);
bool tensor_file_read(const char *path, const aicsim_tensor *tensor, void *elements, char **error);
// A float output may be compared with values that its type cannot hold, such as a float64 reference.
bool tensor_file_read_expected(const char *path, const aicsim_tensor *tensor, plan_expected *expected, char **error);

// "[8, 64]". The caller frees it.
char *dims_text(const int64_t *dims, size_t rank);

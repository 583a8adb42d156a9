// Compares two runs, two sweeps, or a run and what the vendor's profiler measured. Each is a folder, or the JSON or CSV
// file in it. The caller frees the text.
#ifndef AICSIM_DIFF_H
#define AICSIM_DIFF_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

char *aicsim_diff_json(const char *run_a, const char *run_b, char **error);
char *aicsim_diff_summary(const char *run_a, const char *run_b, int columns, bool colour, char **error);
// `op_name` is a pattern that picks one kernel from a profile of several, or NULL.
char *aicsim_diff_kernel_json(const char *run_a, const char *run_b, const char *op_name, char **error);
char *aicsim_diff_kernel_summary(const char *run_a, const char *run_b, const char *op_name, int columns, bool colour,
                                 char **error);

#ifdef __cplusplus
}
#endif

#endif

// Compares two runs. Each is a folder that --out wrote, or the file of a JSON result. The caller frees the text.
#ifndef AICSIM_DIFF_H
#define AICSIM_DIFF_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

char *aicsim_diff_json(const char *run_a, const char *run_b, char **error);
char *aicsim_diff_summary(const char *run_a, const char *run_b, int columns, bool colour, char **error);

#ifdef __cplusplus
}
#endif

#endif

// Whole runs for tests. Every result is the caller's to free: g_autofree and g_autoptr(cJSON) suit.
#pragma once

#include "aicsim/run.h"
#include "sim/base/json.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_result, aicsim_result_destroy)

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// A new empty folder under the build tree, which `./dev test` clears.
char *scratch_folder(void);
// Makes the folders on the way, and returns the path.
char *write_file(const char *folder, const char *name, const char *text);
char *read_file(const char *folder, const char *name);

// The caller destroys the case, even after an error in a setting.
aicsim_case *open_case(const char *name, const char *const *settings, char **error);
// Through the library, on the default chip. `settings` is WORDS("m=64", ...) or NULL; `flags` are aicsim_flag bits.
aicsim_result *run_case(const char *name, const char *const *settings, unsigned flags);
// The same, giving the result's JSON.
cJSON *report_of_case(const char *name, const char *const *settings, unsigned flags);
// Writes kernel.c and a case.json of {"format": 1, "kernel": "kernel.c", KEYS}, in which ' stands for ". Gives its
// path.
char *write_case(const char *kernel_text, const char *case_keys);
cJSON *report_of_kernel(const char *kernel_text, const char *case_keys, unsigned flags);
cJSON *report_of(const aicsim_result *result);

typedef struct {
    int status; // the exit status, or minus the signal
    char *out, *err;
} command_output;

// Runs build/aicsim in `folder` (NULL: here), as in run_command(NULL, WORDS("run", "matmul", "--json")).
command_output *run_command(const char *folder, const char *const *arguments);
// Runs any program, found on PATH.
command_output *run_program(const char *folder, const char *const *words);
void command_output_destroy(command_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(command_output, command_output_destroy)
// The command must exit with 2, and give the reason on standard error.
void assert_refusal(const char *folder, const char *const *arguments, const char *reason);

// Follows a page such as "docs/tutorial.md" in `folder`, and returns how many commands it ran. A block that opens with
// ```c title="add.c" is written to that file. In a ```console block each "$ " line is run, and must print the lines
// under it in order, where ... stands for any text; it must exit with 2 if they show a refusal, with 1 for
// an error or a mismatch, and otherwise with 0.
int follow_manual(const char *page, const char *folder);

// A path is like "findings.0.locations.1.line". `json_at` gives NULL where the others fail the test.
const cJSON *json_at(const cJSON *root, const char *path);
double json_number_at(const cJSON *root, const char *path);
const char *json_text_at(const cJSON *root, const char *path);

// The first finding of a kind, or NULL.
const cJSON *finding_of_kind(const cJSON *report, const char *kind);
// Fails the test, showing the report, unless the status is "ok" and there is no error or warning.
void assert_clean(const cJSON *report);
void assert_contains(const char *text, const char *part);

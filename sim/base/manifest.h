// The list of the files that we wrote in a folder, which tells them from the user's.
// It has a header line, and then an entry "FINGERPRINT NAME" for each file.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MANIFEST_NAME ".aicsim-files"
#define MANIFEST_HEADER "aicsim files 1"

// One folder can hold results of each kind. A writer touches only those of its own.
typedef enum { RESULTS_OF_RUN, RESULTS_OF_SWEEP, RESULTS_OF_ACCURACY, RESULTS_OF_TILINGS } results_kind;

results_kind results_kind_of(const char *name);

// The entries, of which there are none if there is no list.
GStrv manifest_read(const char *folder, char **error);
// The entry that a file would have now. The caller frees it.
char *manifest_entry(const char *folder, const char *name);
const char *entry_name(const char *entry);
bool entry_is_unchanged(const char *folder, const char *entry);

// Replaces the results in a folder. New files are written aside and move in only once all are whole.
#pragma once

#include "sim/base/manifest.h"

#include <stdio.h>

typedef struct results_folder results_folder;

// Makes the folder if need be, and waits for any other writer.
results_folder *folder_open(const char *path, results_kind kind, char **error);
// The same, but fails if there is another writer.
results_folder *folder_open_if_free(const char *path, results_kind kind, char **error);
// Drops whatever was not committed.
void folder_close(results_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results_folder, folder_close)

// `name` has no slash. Each fails if the folder has such a file that is not as we wrote it.
bool folder_may_write(const results_folder *folder, const char *name, char **error);
FILE *folder_begin_file(results_folder *folder, const char *name, char **error);
bool folder_add_file(results_folder *folder, const char *name, const void *bytes, size_t size_bytes, char **error);
// Closes the file that was begun last, and fails if any write to it did.
bool folder_end_file(results_folder *folder, FILE *file, char **error);

// Moves the files in, in the order they were added, and removes those of the kind that are left from earlier.
bool folder_commit(results_folder *folder, char **error);

// Removes a run's files, and the folder too if that empties it.
void folder_remove(const char *path);

// Fails if new results of that kind would replace or remove one of `files_read`, which ends with NULL.
bool folder_spares(const char *path, results_kind kind, const char *const *files_read, char **error);
// For readers. Fails if `path` is a run's folder, or one of its files, and the writer was killed as it moved them in.
bool folder_check_whole(const char *path, char **error);
// Whether a list beside the file says that it is a result.
bool folder_lists_file(const char *path);

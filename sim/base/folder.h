// Replaces the results in a folder. New files are written aside and move in only once all are whole, and a list of the
// files that we wrote tells them from the user's.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct results_folder results_folder;

// Makes the folder if need be, and waits for any other writer.
results_folder *folder_open(const char *path, char **error);
// The same, but fails if there is another writer.
results_folder *folder_open_if_free(const char *path, char **error);
// Drops whatever was not committed.
void folder_close(results_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results_folder, folder_close)

// `name` has no slash. Both fail if the folder has such a file that is not ours.
bool folder_may_write(const results_folder *folder, const char *name, char **error);
FILE *folder_begin_file(results_folder *folder, const char *name, char **error);
// Closes the file that was begun last, and fails if any write to it did.
bool folder_end_file(results_folder *folder, FILE *file, char **error);
bool folder_add_file(results_folder *folder, const char *name, const void *bytes, size_t size_bytes, char **error);

// Moves the files in, in the order they were added, and removes those of ours that are left from earlier.
bool folder_commit(results_folder *folder, char **error);

// Removes the files that we wrote, and the folder too if that empties it.
void folder_remove(const char *path);

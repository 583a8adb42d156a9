// The files that a sweep's runs have read, and the compiler. Stored rows hold only while all are as they were.
#pragma once

#include "sim/tune/record.h"

// Adds a run's files to the record's, and those that are new there to `fresh`. It fails if one has been edited since
// an earlier run of this sweep, which began at `start_us` on the real clock.
bool sources_note(sweep_record *record, const GPtrArray *files_read, int64_t start_us, GHashTable *fresh, char **error);
// False once a file may have been edited before it was first noted. No later run shows such an edit, and a build that
// a worker has kept may be of the earlier text.
bool sources_are_certain(const sweep_record *record);
bool sources_are_unchanged(const sweep_record *record);
// Whether two parts of a sweep read the same, wherever their files lay.
bool sources_agree(const sweep_record *first, const sweep_record *second);

// Empty for what is no readable file. The caller frees it.
char *checksum_of_contents(const char *path);

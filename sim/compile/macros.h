// Keeps a user's macros, such as -DT=half, out of our headers, where the same word may name something else.
#pragma once

#include "sim/compile/job.h"

// Sets `*folder` to NULL if no macro meets a word of ours. If one does, the source must be preprocessed again with that
// folder searched first. It stands in for each header of ours that the source includes, and hides the macros there.
bool macros_hide(const build_job *job, const source_text *read, char **folder, char **error);

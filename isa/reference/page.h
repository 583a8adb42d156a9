// A page of the reference. Its source is Markdown, in which each "## " heading starts an entry, with two more kinds of
// line:
//
//     = Add asc_add vadd           the calls of the entry. A name may hold *, which matches calls not yet listed
//     @ repeatTime repeat: TEXT    what these parameters mean. Before the first entry, it holds for the whole page
//
// A line that starts with two spaces goes on from an @ line. The code supplies signatures, limits, pipes and types.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Appends the page to `out`, and the names that it describes to `names`. False after it has printed what is wrong: a
// name that the code lacks, a number of the instruction table that has no meaning, or one line for different limits.
bool page_write(GString *out, const char *source, GPtrArray *calls, GPtrArray *names);

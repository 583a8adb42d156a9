// The record in an --out folder, to which each row is added as it is found.
#pragma once

#include "sim/tune/record.h"

typedef struct sweep_journal sweep_journal;

// If the folder holds the same sweep, those of its rows that still hold move into `record`. A finished sweep of
// something else is replaced; an unfinished one, or a tune for a sweep, is an error. With `restart`, any is dropped.
sweep_journal *journal_open(const char *folder, sweep_record *record, bool restart, char **error);
void journal_close(sweep_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sweep_journal, journal_close)

// For rows that were added to the record all at once.
bool journal_rewrite(sweep_journal *journal, const sweep_record *record, char **error);

// Both do nothing for a NULL journal.
bool journal_add(sweep_journal *journal, const sweep_row *row, GHashTable *fresh_files, char **error);
// Closes the record if it is finished, and writes sweep.json and sweep.csv.
bool journal_conclude(sweep_journal *journal, const sweep_record *record, char **error);

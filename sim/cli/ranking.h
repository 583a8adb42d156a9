// What sweep, tune and merge share: their options, and how they end.
#pragma once

#include "sim/cli/words.h"
#include "sim/tune/exploration.h"

#include <stdio.h>

typedef struct {
    const char *name; // "sweep"
    const char *summary;
    int default_top;
    const GOptionEntry *extra; // or NULL
    void *context;
    // The record's space has the axes of --vary by then. `declared` is the case's "space", or NULL.
    bool (*complete_space)(void *context, exploration *work, const cli_options *options, const cJSON *declared);
    bool (*explore)(void *context, exploration *work);
    // Adds the words that give its `extra` options to a shard. May be NULL.
    void (*add_words)(void *context, GStrvBuilder *words);
} ranking_command;

int ranking_main(const ranking_command *command, int argc, char **argv);
// Writes the folder's files, prints the rows and gives the exit status. `gaps` is what is missing from them, or NULL.
int ranking_conclude(const cli_options *options, const sweep_record *record, sweep_journal *journal, int top,
                     const char *gaps);

enum { SWEEP_TOP_ROWS = 30, TUNE_TOP_ROWS = 8 };
#define TOP_OPTION(top) {"top", 0, 0, G_OPTION_ARG_INT, (top), "The rows to show; 0 for all", "N"}

// The options that commands share, and how commands answer.
#pragma once

#include "aicsim/run.h"
#include "sim/base/json.h"
#include "sim/cli/commands.h"

#include <glib.h>

typedef enum {
    CLI_CHIP = 1 << 0,       // --chip, --clock
    CLI_CASE = 1 << 1,       // --set, --input, --expect, --output, --operator, --seed, -I, -D
    CLI_LAUNCH = 1 << 2,     // --l2, --timing-only, --no-check, --no-verify, --auto-sync
    CLI_HOST = 1 << 3,       // --jobs, --timeout
    CLI_OUT = 1 << 4,        // --out
    CLI_TRACE = 1 << 5,      // --trace-cores
    CLI_PROGRAM = 1 << 6,    // --auto-sync
    CLI_CONDITIONS = 1 << 7, // --l2, --auto-sync
} cli_option_group;

typedef struct {
    const char *name;     // "run"
    const char *operands; // "CASE"
    const char *summary;
    unsigned groups;           // cli_option_group bits; every command has --json
    const GOptionEntry *extra; // the command's own options, or NULL
    int min_operands, max_operands;
} cli_usage;

typedef struct {
    char **operands; // what is left of the command line, ending with NULL
    gboolean json;
    char *chip;
    double clock_mhz; // 0: the chip's own
    char **settings, **inputs, **expects, **outputs, **include_folders, **macros;
    char *operator_name;
    bool has_seed;
    uint64_t seed;
    unsigned flags;   // aicsim_flag bits
    int jobs;         // the host's processors, unless given
    double timeout_s; // 0: none
    char *out, *trace_cores;
} cli_options;

// What a command's own integer option holds until it is given.
enum { CLI_NOT_GIVEN = G_MININT };

// Fails if such an option was given, and is below `least`.
bool cli_check_least(const char *option, int value, int least, char **error);

// Prints the help and exits for --help. False after it has reported bad usage.
bool cli_parse(const cli_usage *usage, int argc, char **argv, cli_options *options);
void cli_options_clear(cli_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_options, cli_options_clear)

// With the options of CLI_CHIP, and those of CLI_CASE, applied.
aicsim_platform *cli_open_chip(const cli_options *options, char **error);
aicsim_case *cli_open_case(const cli_options *options, const char *name, char **error);

// Reports bad input on standard error, and with --json as an "invalid" result too. Returns EXIT_BAD_INPUT.
int cli_refuse(const cli_options *options, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cli_print_json(const cJSON *root);
int cli_exit_status(aicsim_status status);
// Returns `status`, or EXIT_BAD_INPUT if standard output could not be written.
int cli_flush_output(int status);

// The width of the terminal on a descriptor (100 if it is none), and whether to use colour there.
int cli_columns(int descriptor);
bool cli_colour(int descriptor);

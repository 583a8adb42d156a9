// A whole program in the vendor's style: host code, launches and ACL calls. It runs in the calling process, once.
// That process is the worker program, which `aicsim exec` becomes.
#pragma once

#include "aicsim/run.h"

typedef struct {
    const char *const *paths;           // at least one, ending with NULL
    const char *const *defines;         // "NAME=VALUE", ending with NULL; or NULL
    const char *const *include_folders; // likewise
    const char *const *tiling_settings; // "tiling.FIELD=NUMBER", likewise
    const aicsim_platform *platform;
    bool checks, inserts_syncs;
    int jobs;
    double timeout_s;              // for the whole program; 0 for none
    const char *out, *trace_cores; // either may be NULL
    bool keeps_reports;            // for program_json

    // Gets each launch's summary and each finding in the host code, as they come.
    void (*show)(const char *text);
    int columns;
    bool colour;
} aicsim_program_settings;

typedef struct aicsim_program aicsim_program;

// What the settings point to must outlive the program.
aicsim_program *program_create(const aicsim_program_settings *settings);
// Not for a program that was stopped, which may have left anything half done.
void program_destroy(aicsim_program *program);

// False if it cannot be built, or its results cannot be written.
bool program_run(aicsim_program *program, int argc, char **argv, char **error);
bool program_was_stopped(const aicsim_program *program);
// 1 after an error finding, and otherwise the program's own.
int program_exit_status(const aicsim_program *program);
char *program_json(const aicsim_program *program);

// As aicsim_handle_signal.
const char *program_handle_signal(aicsim_program *program, int signal_number, void *signal_info, void *signal_context);

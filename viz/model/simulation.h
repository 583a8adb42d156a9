// Runs a point of a sweep again, through `aicsim run`, so that a kernel that crashes or spins cannot harm the window.
#pragma once

#include "aicsim/sweep.h"

typedef struct simulation simulation;

// `program` is the aicsim command.
simulation *simulation_start(const char *program, const aicsim_sweep *sweep, size_t rank, char **error);
// Stops it if it still runs, and removes its files.
void simulation_destroy(simulation *job);

bool simulation_ended(simulation *job);
const char *simulation_folder(const simulation *job);
// What the command said on standard error. The caller frees it.
char *simulation_complaint(const simulation *job);

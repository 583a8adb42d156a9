// Runs a point of a sweep again, in a worker, so that a kernel that crashes or spins cannot harm the window.
#pragma once

#include "aicsim/sweep.h"

typedef struct simulation simulation;

simulation *simulation_start(const aicsim_sweep *sweep, size_t rank, char **error);
// Stops it if it still runs, and removes its files.
void simulation_destroy(simulation *job);

bool simulation_ended(simulation *job);
const char *simulation_folder(const simulation *job);
// Of one that has ended: why it wrote nothing, or NULL.
const char *simulation_complaint(const simulation *job);

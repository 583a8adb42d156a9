// A table of shapes on its way to a table of tilings.
#pragma once

#include "aicsim/tilings.h"
#include "sim/tune/settings.h"

enum { TILINGS_FORMAT = 1 };

typedef struct {
    char *name;
    cJSON *settings; // by parameter
    double weight;
    aicsim_request request; // the tuner's, with a case of its own that has the settings
    aicsim_sweep *tuned;    // NULL if the shape was refused
    char *refusal;
} shape;

// Everything is read from the tree that tilings.json holds, so a stored table gives the same texts as a new one.
struct aicsim_tilings {
    cJSON *root;
    char *problem;
};

// file.c
// Of `shape`. `columns`, a list, gains the parameters that the file sets.
GPtrArray *shapes_read(const char *path, const aicsim_request *request, cJSON *columns, char **error);

// rows.c
const sweep_row *shape_winner(const shape *tuned); // or NULL
// The values of a point's axes, by name.
cJSON *shape_tiling(const shape *tuned, uint32_t point);
// Without values, and with every check that needs none.
trial_setup shape_timing_setup(const shape *tuned);
// One run of the shape with those parameters, or with NULL as the case stands.
sweep_row *shape_try(const shape *tuned, const cJSON *tiling, trial_setup setup, aicsim_worker *worker);
cJSON *shape_row_json(const shape *tuned, aicsim_worker *worker);

// shared.c
// Adds the shared tiling to the tree, and to each row what it loses.
void shared_find(const aicsim_tuner *tuner, const GPtrArray *shapes, cJSON *root, aicsim_worker *worker);

// exports.c
// The keys that the rows have under `key`, as the keys of an object.
cJSON *tilings_keys_under(const cJSON *root, const char *key);
// "base_m=128 base_n=256"
char *tilings_settings_text(const cJSON *settings);
bool tilings_write(const aicsim_tilings *tilings, const char *folder, char **error);

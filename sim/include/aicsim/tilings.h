// Tunes a table of shapes, as `aicsim tune --shapes` does: shapes in, tilings out.
#ifndef AICSIM_TILINGS_H
#define AICSIM_TILINGS_H

#include "aicsim/tuner.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_tilings aicsim_tilings;

// Each column of the CSV file sets a parameter, `name` labels the row, and `weight` counts for `shared`: the one tiling
// that is best over all rows. A shape that is refused gets a row with the reason. A shard tunes some of the rows into
// the tuner's folder, which all shards share, and writes no table. NULL for bad input.
aicsim_tilings *aicsim_tuner_tune_shapes(const aicsim_tuner *tuner, const char *path, bool shared, char **error);
// From a tilings.json.
aicsim_tilings *aicsim_tilings_open(const char *path, char **error);
void aicsim_tilings_destroy(aicsim_tilings *tilings);

// AICSIM_OK if every row has a tiling, and otherwise the status of the first that has none.
aicsim_status aicsim_tilings_status(const aicsim_tilings *tilings);
// Why the work is unfinished or its files are not written, or NULL.
const char *aicsim_tilings_problem(const aicsim_tilings *tilings);

// The texts of tilings.json, tilings.csv and tilings.h, and the table for a terminal. The caller frees each.
char *aicsim_tilings_json(const aicsim_tilings *tilings);
char *aicsim_tilings_csv(const aicsim_tilings *tilings);
char *aicsim_tilings_header(const aicsim_tilings *tilings);
char *aicsim_tilings_summary(const aicsim_tilings *tilings, int columns, bool colour);

#ifdef __cplusplus
}
#endif

#endif

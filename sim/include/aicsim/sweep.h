// The rows of a sweep or a tune, finished or not: from aicsim/tuner.h, or from the folder that --out wrote.
// Strings and rows last as long as the sweep. Only the library makes these structs, and it may add fields at their
// ends.
#ifndef AICSIM_SWEEP_H
#define AICSIM_SWEEP_H

#include "aicsim/run.h"

#ifdef __cplusplus
extern "C" {
#endif

// A folder that has this file holds a sweep. It grows while the sweep runs.
#define AICSIM_SWEEP_FILE "sweep.jsonl"

typedef struct aicsim_sweep aicsim_sweep;

typedef struct {
    const char *name; // of the case
    const char *chip;
    int axis_count;
    size_t row_count; // a tune, a shard or an unfinished sweep has fewer rows than points
    bool finished;
    double tie_share; // the timing model's mean error: rows this close to the best are ties
    bool is_tune;
    int shard_count; // above 1 if it is one shard
    // Of one that has just run: why it is unfinished, and why its folder could not be written. Each may be NULL.
    const char *problem, *write_error;
} aicsim_sweep_info;

// A parameter that was varied. The values are written as --set takes them: 128, linear, [32,64].
typedef struct {
    const char *name;
    const char *const *values;
    int value_count;
} aicsim_sweep_axis;

typedef struct {
    aicsim_status status;
    double task_us;            // NaN unless the status is AICSIM_OK
    const char *message;       // why the point is unusable, or NULL
    const char *limiting_pipe; // "aic_mte2", or NULL
    const char *buffers;       // "L1 75%, L0C 100%", or ""
    bool rechecked;            // it also ran with values and checks
    bool outputs_compared;     // and every output had something to compare with
    const char *all_params;    // of a rechecked row, as JSON, with those that the host step chose; else NULL
    const char *shapes;        // of its tensors, or NULL: rows are ranked only against those with the same
    double sampled_share;      // of the outputs' elements, if only a sample of them was compared; else 0
} aicsim_sweep_row;

aicsim_sweep *aicsim_sweep_open(const char *folder, char **error);
void aicsim_sweep_destroy(aicsim_sweep *sweep);

const aicsim_sweep_info *aicsim_sweep_get_info(const aicsim_sweep *sweep);
const aicsim_sweep_axis *aicsim_sweep_get_axis(const aicsim_sweep *sweep, int axis);
// Rank 0 is the fastest, and unusable rows come last. If the shapes differ, each has a run of ranks.
const aicsim_sweep_row *aicsim_sweep_get_row(const aicsim_sweep *sweep, size_t rank);
// The position of a row's value among those of an axis.
int aicsim_sweep_position(const aicsim_sweep *sweep, size_t rank, int axis);

// The words that follow `aicsim run` to run a row again from any folder: the case, the chip and every setting. They end
// with NULL. The caller frees each, and the list.
char **aicsim_sweep_run_arguments(const aicsim_sweep *sweep, size_t rank);

// The text of sweep.json, and the table for a terminal with at most `top` usable rows, of which 0 is all. The caller
// frees both.
char *aicsim_sweep_json(const aicsim_sweep *sweep);
char *aicsim_sweep_summary(const aicsim_sweep *sweep, int top, int columns, bool colour);

#ifdef __cplusplus
}
#endif

#endif

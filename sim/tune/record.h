// What a sweep or a tune is and what it has found. On disk it is JSON lines: a header, a line for each run (a later
// line for a point replaces an earlier), and a closing line if it finished.
#pragma once

#include "aicsim/sweep.h"
#include "sim/tune/space.h"

enum { SWEEP_FORMAT = 1, BUFFER_COUNT = 5 };

typedef struct {
    uint32_t point;
    aicsim_status status;
    double task_us;      // of a usable row
    double model_error;  // the mean that its run stated, or 0
    double above_us;     // above 0 if tune gave the point up as slower than this; such a row is never shown
    double projected_us; // the longest time that its pace pointed to, if that is above `task_us`; or 0
    double roofline_us, instructions, flops;
    double timeout_s;                 // the --timeout that stopped it, if one did
    float buffer_use[BUFFER_COUNT];   // shares of UB, L1, L0A, L0B and L0C
    bool rechecked, outputs_compared; // it ran with values and checks; every output had something to compare with
    double sampled_share;             // of the outputs' elements, if only a sample of them was compared; else 0
    bool worker_died;
    int warnings;
    char *finding_kinds; // of its warnings and notes, as in "state, coherence"; or NULL
    char *limiting_pipe;
    char *shapes;       // of the problem that a usable row solved
    char *kind;         // of the finding that makes it unusable
    char *message;      // why it is unusable
    char *verdict;      // kept for rechecked rows
    cJSON *all_params;  // likewise, with those that the host step chose
    cJSON *cube_tiling; // likewise: the fields of its first TCubeTiling, or NULL
    cJSON *costs;       // of a usable row: see reason.h
} sweep_row;

typedef struct {
    bool is_tune;
    char *name, *chip;
    char *fingerprint;    // of what was asked
    char *build_identity; // of the compiler and of where the sources lie, or NULL
    GHashTable *files;    // the checksum of each file that a run has read, by path
    double tie_share;     // the mean error over all kinds of kernel
    sweep_shard shard;
    sweep_space space;
    int64_t default_point;            // the case as it stands, or -1
    int64_t suggested_point;          // the winner of a similar problem, or -1
    cJSON *params;                    // those that the case and --set give
    GStrv arguments, typed_arguments; // for `aicsim run`: with absolute paths, and as the user gave them

    GHashTable *rows; // by point
    bool finished;
    int unfit_count, outclassed_count; // points that tune did not run: refused, or ruled out by a bound or estimate
} sweep_record;

void row_destroy(sweep_row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sweep_row, row_destroy)
bool row_is_usable(const sweep_row *row);
// Whether running it again would give the same, while the sources stand. A failure of the host is no result, and a
// refusal or a compile error cannot be told from one.
bool row_is_lasting(const sweep_row *row);
const char *row_status_name(const sweep_row *row);
// How its values were checked: "passed", "sampled", "ran" if an output had no reference, or NULL if it had none.
const char *row_values_name(const sweep_row *row);
int row_status_of_name(const char *name); // or -1
// Times are compared only between such rows.
bool rows_solve_same_problem(const sweep_row *first, const sweep_row *second);
const char *buffer_name(int buffer);
char *row_buffers_text(const sweep_row *row); // "L1 75%, L0C 100%"
// Adds all but the point. row_from_json reads it back, and gives NULL for anything else.
void row_fill_json(const sweep_row *row, cJSON *object);
sweep_row *row_from_json(const cJSON *object, uint32_t point);

sweep_record *record_create(void);
void record_destroy(sweep_record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sweep_record, record_destroy)

// Takes the row.
void record_add(sweep_record *record, sweep_row *row);
sweep_row *record_row(const sweep_record *record, uint32_t point); // or NULL
// That of the case as it stands, if it is usable.
const sweep_row *record_default_row(const sweep_record *record);
// Moves over the other's files and rows, but for points of which `record` knows all there is to know.
void record_take_rows(sweep_record *record, sweep_record *other);
// Drops those that are not lasting, and gives how many they were.
guint record_drop_passing_rows(sweep_record *record);
// The rows that are shown: fastest first for each problem, then the unusable ones in the order of the space.
GPtrArray *record_ranking(const sweep_record *record);
bool record_has_one_problem(const sweep_record *record);
// The error that the fastest run stated for its kind of kernel.
double record_tie_share(const sweep_record *record);
// The rank at which the problem of row `rank` begins, given that of the row before.
guint ranking_problem_start(const GPtrArray *ranking, guint rank, guint earlier_start);
bool record_is_tie(const sweep_record *record, const sweep_row *row, const sweep_row *best);
// `arguments`, then a --set for each axis.
GStrv record_run_arguments(const sweep_record *record, GStrv arguments, uint32_t point);

// Each line ends with a newline.
char *record_row_line(const sweep_row *row, GHashTable *fresh_files); // with the files that it was first to read
char *record_closing_line(const sweep_record *record);
char *record_text(const sweep_record *record); // the header and the rows
// A last line that was cut off is left out.
sweep_record *record_read(const char *folder, char **error);

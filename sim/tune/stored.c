// The public view of a sweep.
#include "sim/tune/stored.h"
#include "sim/base/c_locale.h"

#include "sim/tune/export.h"

#include <math.h>

struct aicsim_sweep {
    sweep_record *record;
    GPtrArray *ranking;
    aicsim_sweep_info info;
    aicsim_sweep_axis axes[MAX_AXES];
    aicsim_sweep_row *rows;
};

// Takes the record.
static aicsim_sweep *sweep_of(sweep_record *record)
{
    GPtrArray *ranking = record_ranking(record);
    aicsim_sweep *sweep = g_new(aicsim_sweep, 1);
    *sweep = (aicsim_sweep){
        .record = record,
        .ranking = ranking,
        .info = {.name = record->name,
                 .chip = record->chip,
                 .axis_count = record->space.axis_count,
                 .row_count = ranking->len,
                 .finished = record->finished,
                 .tie_share = record_tie_share(record),
                 .is_tune = record->is_tune,
                 .shard_count = record->shard.count},
        .rows = g_new(aicsim_sweep_row, ranking->len),
    };
    for (int i = 0; i < record->space.axis_count; i++) {
        const space_axis *axis = &record->space.axes[i];
        sweep->axes[i] = (aicsim_sweep_axis){axis->name, (const char *const *)axis->values->pdata, axis->values->len};
    }
    for (guint rank = 0; rank < ranking->len; rank++) {
        const sweep_row *row = ranking->pdata[rank];
        sweep->rows[rank] = (aicsim_sweep_row){
            .status = row->status,
            .task_us = row_is_usable(row) ? row->task_us : NAN,
            .message = row->message,
            .limiting_pipe = row->limiting_pipe,
            .buffers = row_buffers_text(row),
            .rechecked = row->rechecked,
            .outputs_compared = row->outputs_compared,
            .sampled_share = row->sampled_share,
            .shapes = row->shapes,
            .all_params = row->all_params ? json_valid_line(row->all_params) : NULL,
        };
    }
    return sweep;
}

const GPtrArray *sweep_ranking_of(const aicsim_sweep *sweep)
{
    return sweep->ranking;
}

const sweep_record *sweep_record_of(const aicsim_sweep *sweep)
{
    return sweep->record;
}

aicsim_sweep *aicsim_sweep_open(const char *folder, char **error)
{
    USE_C_LOCALE;
    sweep_record *record = record_read(folder, error);
    return record ? sweep_of(record) : NULL;
}

aicsim_sweep *sweep_conclude(sweep_record *record, sweep_journal *journal, const char *problem)
{
    char *write_error = NULL;
    journal_conclude(journal, record, &write_error);
    aicsim_sweep *sweep = sweep_of(record);
    sweep->info.problem = g_strdup(problem);
    sweep->info.write_error = write_error;
    return sweep;
}

void aicsim_sweep_destroy(aicsim_sweep *sweep)
{
    if (!sweep) {
        return;
    }
    for (size_t rank = 0; rank < sweep->info.row_count; rank++) {
        g_free((char *)sweep->rows[rank].buffers);
        g_free((char *)sweep->rows[rank].all_params);
    }
    g_free((char *)sweep->info.problem);
    g_free((char *)sweep->info.write_error);
    g_free(sweep->rows);
    g_ptr_array_unref(sweep->ranking);
    record_destroy(sweep->record);
    g_free(sweep);
}

const aicsim_sweep_info *aicsim_sweep_get_info(const aicsim_sweep *sweep)
{
    return &sweep->info;
}

const aicsim_sweep_axis *aicsim_sweep_get_axis(const aicsim_sweep *sweep, int axis)
{
    return &sweep->axes[axis];
}

const aicsim_sweep_row *aicsim_sweep_get_row(const aicsim_sweep *sweep, size_t rank)
{
    return &sweep->rows[rank];
}

static uint32_t point_at(const aicsim_sweep *sweep, size_t rank)
{
    return ((const sweep_row *)sweep->ranking->pdata[rank])->point;
}

int aicsim_sweep_position(const aicsim_sweep *sweep, size_t rank, int axis)
{
    return space_position(&sweep->record->space, point_at(sweep, rank), axis);
}

char **aicsim_sweep_run_arguments(const aicsim_sweep *sweep, size_t rank)
{
    return record_run_arguments(sweep->record, sweep->record->arguments, point_at(sweep, rank));
}

char *aicsim_sweep_json(const aicsim_sweep *sweep)
{
    USE_C_LOCALE;
    char *text = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&text, &size_bytes);
    export_json(stream, sweep->record);
    fclose(stream);
    return text;
}

char *aicsim_sweep_summary(const aicsim_sweep *sweep, int top, int columns, bool colour)
{
    USE_C_LOCALE;
    return export_table(sweep->record, top, columns, colour);
}

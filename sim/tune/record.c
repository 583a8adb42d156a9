#include "sim/tune/record.h"

#include <string.h>

sweep_record *record_create(void)
{
    sweep_record *record = g_new(sweep_record, 1);
    *record = (sweep_record){
        .shard = {1, 1},
        .default_point = -1,
        .suggested_point = -1,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_destroy),
    };
    return record;
}

void record_destroy(sweep_record *record)
{
    g_free(record->name);
    g_free(record->chip);
    g_free(record->fingerprint);
    g_free(record->build_identity);
    g_hash_table_unref(record->files);
    space_clear(&record->space);
    cJSON_Delete(record->params);
    g_strfreev(record->arguments);
    g_strfreev(record->typed_arguments);
    g_hash_table_unref(record->rows);
    g_free(record);
}

void record_add(sweep_record *record, sweep_row *row)
{
    g_hash_table_insert(record->rows, GUINT_TO_POINTER(row->point), row);
}

sweep_row *record_row(const sweep_record *record, uint32_t point)
{
    return g_hash_table_lookup(record->rows, GUINT_TO_POINTER(point));
}

const sweep_row *record_default_row(const sweep_record *record)
{
    const sweep_row *row = record->default_point >= 0 ? record_row(record, (uint32_t)record->default_point) : NULL;
    return row_is_usable(row) ? row : NULL;
}

static bool knows_more(const sweep_row *row, const sweep_row *own)
{
    if (!own || !row_is_lasting(own) || own->above_us > 0) {
        return true;
    }
    if (!row_is_usable(own) || row->above_us > 0) {
        return false;
    }
    return !own->rechecked || (own->sampled_share > 0 && (row->rechecked || !row_is_usable(row)));
}

void record_take_rows(sweep_record *record, sweep_record *other)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, other->files);
    for (void *path = NULL, *checksum = NULL; g_hash_table_iter_next(&files, &path, &checksum);) {
        g_hash_table_iter_steal(&files);
        g_hash_table_insert(record->files, path, checksum);
    }
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, other->rows);
    for (void *item = NULL; g_hash_table_iter_next(&rows, NULL, &item);) {
        sweep_row *row = item;
        if (knows_more(row, record_row(record, row->point))) {
            g_hash_table_iter_steal(&rows);
            record_add(record, row);
        }
    }
}

static gboolean is_passing(void *point, void *row, void *unused)
{
    (void)point, (void)unused;
    return !row_is_lasting(row);
}

guint record_drop_passing_rows(sweep_record *record)
{
    return g_hash_table_foreach_remove(record->rows, is_passing, NULL);
}

// Among equal times a rechecked row leads, so that one that was not never ranks first.
static int by_rank(const void *first, const void *second)
{
    const sweep_row *a = *(sweep_row *const *)first;
    const sweep_row *b = *(sweep_row *const *)second;
    if (row_is_usable(a) != row_is_usable(b)) {
        return row_is_usable(b) - row_is_usable(a);
    }
    if (row_is_usable(a) && !rows_solve_same_problem(a, b)) {
        return strverscmp(a->shapes ? a->shapes : "", b->shapes ? b->shapes : "");
    }
    if (row_is_usable(a) && a->task_us != b->task_us) {
        return a->task_us < b->task_us ? -1 : 1;
    }
    if (row_is_usable(a) && a->rechecked != b->rechecked) {
        return b->rechecked - a->rechecked;
    }
    return (a->point > b->point) - (a->point < b->point);
}

GPtrArray *record_ranking(const sweep_record *record)
{
    GPtrArray *ranking = g_ptr_array_new();
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, record->rows);
    for (void *row = NULL; g_hash_table_iter_next(&rows, NULL, &row);) {
        if (((sweep_row *)row)->above_us == 0) {
            g_ptr_array_add(ranking, row);
        }
    }
    g_ptr_array_sort(ranking, by_rank);
    return ranking;
}

bool record_has_one_problem(const sweep_record *record)
{
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    for (guint rank = 1; rank < ranking->len; rank++) {
        if (ranking_problem_start(ranking, rank, 0) > 0) {
            return false;
        }
    }
    return true;
}

static double tie_share_beside(const sweep_record *record, const sweep_row *best)
{
    return best->model_error > 0 ? best->model_error : record->tie_share;
}

double record_tie_share(const sweep_record *record)
{
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    return ranking->len > 0 ? tie_share_beside(record, ranking->pdata[0]) : record->tie_share;
}

bool record_is_tie(const sweep_record *record, const sweep_row *row, const sweep_row *best)
{
    return row != best && row_is_usable(row) && row->task_us <= best->task_us * (1 + tie_share_beside(record, best));
}

guint ranking_problem_start(const GPtrArray *ranking, guint rank, guint earlier_start)
{
    const sweep_row *row = ranking->pdata[rank];
    return row_is_usable(row) && !rows_solve_same_problem(row, ranking->pdata[earlier_start]) ? rank : earlier_start;
}

GStrv record_run_arguments(const sweep_record *record, GStrv arguments, uint32_t point)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)arguments);
    for (int axis = 0; axis < record->space.axis_count; axis++) {
        g_autofree char *setting =
            g_strconcat(record->space.axes[axis].name, "=", space_value(&record->space, point, axis), NULL);
        g_strv_builder_add_many(words, "--set", setting, NULL);
    }
    return g_strv_builder_end(words);
}

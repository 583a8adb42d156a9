#include "sim/tune/journal.h"

#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/tune/export.h"
#include "sim/tune/sources.h"

#include <errno.h>
#include <string.h>

struct sweep_journal {
    char *path;
    results_folder *folder; // holds the lock
    FILE *file;
};

void journal_close(sweep_journal *journal)
{
    g_clear_pointer(&journal->file, fclose);
    g_clear_pointer(&journal->folder, folder_close);
    g_free(journal->path);
    g_free(journal);
}

static bool same_sweep(const sweep_record *a, const sweep_record *b)
{
    return g_str_equal(a->fingerprint, b->fingerprint) && a->shard.count == b->shard.count &&
           a->shard.number % a->shard.count == b->shard.number % b->shard.count;
}

static bool take_earlier_rows(const char *folder, sweep_record *record, char **error)
{
    g_autoptr(sweep_record) earlier = record_read(folder, error);
    if (!earlier) {
        return false;
    }
    if (same_sweep(earlier, record)) {
        if (g_strcmp0(earlier->build_identity, record->build_identity) == 0 && sources_are_unchanged(earlier)) {
            record_drop_passing_rows(earlier);
            record_take_rows(record, earlier);
            record->suggested_point = earlier->suggested_point; // so that the search takes the same path again
        }
        return true;
    }
    if (earlier->is_tune != record->is_tune) {
        return fail(error, "%s holds the results of a %s; choose another folder, or give --restart to drop them",
                    folder, earlier->is_tune ? "tune" : "sweep");
    }
    guint row_count = g_hash_table_size(earlier->rows);
    return earlier->finished || row_count == 0 ||
           fail(error,
                "%s holds %u rows of an unfinished %s whose case, source, chip, space or options differ from this "
                "one's; "
                "choose another folder, or give --restart to drop them",
                folder, row_count, earlier->is_tune ? "tune" : "sweep");
}

static bool is_ours(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file && g_mapped_file_get_length(file) > 0 &&
           g_strstr_len(g_mapped_file_get_contents(file), MIN(g_mapped_file_get_length(file), 64), "\"aicsim\":");
}

sweep_journal *journal_open(const char *folder, sweep_record *record, bool restart, char **error)
{
    g_autoptr(sweep_journal) journal = g_new0(sweep_journal, 1);
    journal->path = g_build_filename(folder, AICSIM_SWEEP_FILE, NULL);
    journal->folder = folder_open_if_free(folder, RESULTS_OF_SWEEP, error);
    if (!journal->folder || !folder_may_write(journal->folder, "sweep.json", error) ||
        !folder_may_write(journal->folder, "sweep.csv", error)) {
        return NULL;
    }
    if (g_file_test(journal->path, G_FILE_TEST_EXISTS) && !(restart && is_ours(journal->path)) &&
        !take_earlier_rows(folder, record, error)) {
        return NULL;
    }
    // The earlier exports go first, so that they never lie beside newer rows. Rewriting drops a line that was cut off.
    bool is_ready = folder_commit(journal->folder, error) && journal_rewrite(journal, record, error);
    return is_ready ? g_steal_pointer(&journal) : NULL;
}

bool journal_rewrite(sweep_journal *journal, const sweep_record *record, char **error)
{
    g_clear_pointer(&journal->file, fclose);
    g_autofree char *text = record_text(record);
    g_autoptr(GError) cause = NULL;
    return (g_file_set_contents(journal->path, text, -1, &cause) && (journal->file = fopen(journal->path, "ae"))) ||
           fail(error, "cannot write %s: %s", journal->path, cause ? cause->message : g_strerror(errno));
}

static bool append(sweep_journal *journal, const char *line, char **error)
{
    return (fputs(line, journal->file) >= 0 && fflush(journal->file) == 0) ||
           fail(error, "cannot write %s: %s", journal->path, g_strerror(errno));
}

bool journal_add(sweep_journal *journal, const sweep_row *row, GHashTable *fresh_files, char **error)
{
    g_autofree char *line = journal ? record_row_line(row, fresh_files) : NULL;
    return !journal || append(journal, line, error);
}

static bool write_export(results_folder *folder, const char *name, void (*export)(FILE *, const sweep_record *),
                         const sweep_record *record, char **error)
{
    FILE *file = folder_begin_file(folder, name, error);
    if (file) {
        export(file, record);
    }
    return file && folder_end_file(folder, file, error);
}

bool journal_conclude(sweep_journal *journal, const sweep_record *record, char **error)
{
    g_autofree char *closing = record_closing_line(record);
    return !journal || ((!record->finished || append(journal, closing, error)) &&
                        write_export(journal->folder, "sweep.csv", export_csv, record, error) &&
                        write_export(journal->folder, "sweep.json", export_json, record, error) &&
                        folder_commit(journal->folder, error));
}

#include "sim/compile/job.h"

#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/path.h"
#include "sim/compile/explain.h"
#include "sim/compile/folders.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static bool add_source_path(GStrvBuilder *paths, const char *path, char **error)
{
    if (g_access(path, R_OK) != 0) {
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "cannot read %s: it is not a file", path);
    }
    g_autofree char *tidy = path_tidy(path);
    g_strv_builder_add(paths, tidy);
    return true;
}

static bool find_sources(build_job *job, char **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    bool found = add_source_path(paths, job->source->path, error);
    for (const char *const *path = job->source->more_paths; found && path && *path; path++) {
        found = add_source_path(paths, *path, error);
    }
    job->paths = g_strv_builder_end(paths);
    return found;
}

static void add_data_folders(GStrvBuilder *folders, const char *const *names)
{
    for (; *names; names++) {
        g_autofree char *folder = data_path(*names);
        g_strv_builder_add(folders, folder);
    }
}

static bool find_folders(build_job *job, char **error)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (const char *const *folder = job->source->include_folders; folder && *folder; folder++) {
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR)) {
            return fail(error, "cannot find the include folder %s", *folder);
        }
        g_autofree char *tidy = path_tidy(*folder);
        g_strv_builder_add(folders, tidy);
    }
    add_data_folders(folders,
                     job->kind == BUILD_HOST_STEP ? WORDS("host", "kernels") : WORDS("device", "generated", "kernels"));
    job->include_folders = g_strv_builder_end(folders);

    add_data_folders(folders, WORDS("device", "generated"));
    job->header_folders = g_strv_builder_end(folders);

    g_auto(GStrv) libraries = folders_of_libraries(job->source);
    g_strv_builder_addv(folders, (const char **)libraries);
    g_strv_builder_addv(folders, (const char **)job->header_folders);
    job->library_folders = g_strv_builder_end(folders);
    return true;
}

bool job_init(build_job *job, const kernel_source *source, build_kind kind, char **error)
{
    *job = (build_job){
        .source = source,
        .kind = kind,
        .template_entry = source->entry && strchr(source->entry, '<') ? source->entry : NULL,
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .known_inputs = g_hash_table_new(g_str_hash, g_str_equal),
        .host_objects = cJSON_CreateObject(),
        .core_objects = cJSON_CreateObject(),
        .description = cJSON_CreateObject(),
        .host_texts = g_array_new(FALSE, TRUE, sizeof(source_text)),
        .launchers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_array_set_clear_func(job->host_texts, (GDestroyNotify)source_text_clear);
    return find_sources(job, error) && find_folders(job, error) && compiler_find(&job->compiler, error);
}

void job_remove(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        job_remove(inner);
    }
    g_remove(path);
}

void job_clear(build_job *job)
{
    if (job->folder) {
        job_remove(job->folder);
    }
    g_free(job->folder);
    compiler_clear(&job->compiler);
    g_strfreev(job->paths);
    g_strfreev(job->include_folders);
    g_strfreev(job->header_folders);
    g_strfreev(job->library_folders);
    g_ptr_array_unref(job->inputs);
    g_hash_table_unref(job->known_inputs);
    cJSON_Delete(job->host_objects);
    cJSON_Delete(job->core_objects);
    cJSON_Delete(job->description);
    g_array_unref(job->host_texts);
    g_hash_table_unref(job->launchers);
}

source_text *job_host_text(const build_job *job, int file_number)
{
    return &g_array_index(job->host_texts, source_text, file_number);
}

void job_add_input(build_job *job, const char *path)
{
    if (!folders_path_within(path, job->folder) && !g_hash_table_contains(job->known_inputs, path)) {
        char *kept = g_strdup(path);
        g_ptr_array_add(job->inputs, kept);
        g_hash_table_add(job->known_inputs, kept);
    }
}

bool job_make_folder(build_job *job, char **error)
{
    g_autoptr(GError) problem = NULL;
    job->folder = g_dir_make_tmp("aicsim-XXXXXX", &problem);
    return job->folder || fail(error, "cannot compile %s: %s", job->paths[0], problem->message);
}

char *job_file(const build_job *job, const char *name)
{
    return g_build_filename(job->folder, name, NULL);
}

char *job_file_for(const build_job *job, int file_number, build_target target, const char *suffix)
{
    static const char *const targets[] = {
        [TARGET_VECTOR] = "vector", [TARGET_CUBE] = "cube", [TARGET_HOST] = "host", [TARGET_HOST_STEP] = "host"};
    g_autofree char *name = g_path_get_basename(job->paths[file_number]);
    return g_strdup_printf("%s/%d-%.64s.%s.%s", job->folder, file_number, name, targets[target], suffix);
}

bool job_write_file(const build_job *job, const char *path, const char *bytes, size_t size_bytes, char **error)
{
    // These flags write a new file without waiting for the disk.
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_remove(path);
    g_autoptr(GError) problem = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)size_bytes, flags, 0600, &problem) ||
           fail(error, "cannot compile %s: %s", job->paths[0], problem->message);
}

static cJSON *read_diagnostics(const char *path)
{
    g_autofree char *program = data_path("tools/aicsim-diagnostics");
    g_autofree char *printed = tool_run(WORDS(program), WORDS(path), NULL);
    return printed ? cJSON_Parse(printed) : NULL;
}

char *job_run_compiler(const build_job *job, const source_text *read, const char *text, GStrvBuilder *arguments,
                       char **error)
{
    g_autofree char *diagnostics = job_file_for(job, read->file_number, read->target, "diagnostics");
    g_strv_builder_add_many(arguments, "-Qunused-arguments", "--serialize-diagnostics", diagnostics, NULL);
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *said = NULL;
    char *output = tool_run((const char *const *)job->compiler.command, (const char *const *)words, &said);
    if (!output && compiler_check_version(&job->compiler, error)) {
        g_autoptr(cJSON) errors = read_diagnostics(diagnostics);
        const compiled_text compiled = {read->tokens, text};
        g_autofree char *explained = explain_errors(job, text ? &compiled : NULL, errors);
        fail(error, "%s", *explained ? explained : said);
    }
    return output;
}

// Each file goes through the preprocessor, the token pass, clang and aicsim-lower once for each target that it needs.
// The linker then joins all those builds and the shim.
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/explain.h"
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/kinds.h"
#include "sim/compile/sources_checksum.h"
#include "sim/compile/token_pass.h"

#include <string.h>

#define LOWER_PROGRAM "generated/aicsim-lower"

static char *shim_library(const build_job *job)
{
    return data_path(job->kind == BUILD_HOST_STEP ? "generated/libaicsim-host-shim.a" : "generated/libaicsim-shim.a");
}

static char *next_object(const build_job *job)
{
    g_autofree char *name = g_strdup_printf("%u.o", job->objects->len);
    return job_file(job, name);
}

// Returns what aicsim-lower printed.
static char *lower(const build_job *job, const source_text *read, int file_number, const char *input, char **error)
{
    static const char *const roles[] = {
        [TARGET_VECTOR] = "--core=vector.", [TARGET_CUBE] = "--core=cube.", [TARGET_HOST] = "--host="};
    g_autofree char *role = g_strdup_printf("%s%d", roles[read->target], file_number);
    g_autofree char *program = data_path(LOWER_PROGRAM), *tensor_api = data_path("device/ascendc");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *object = next_object(job);
    g_strv_builder_add_many(arguments, role, "--tensor-api", tensor_api, input, object, NULL);
    for (char **folder = job->header_folders; *folder; folder++) {
        g_strv_builder_add_many(arguments, "--headers", *folder, NULL);
    }
    if (!read->is_cpp) {
        g_strv_builder_add(arguments, "--counts-queues");
    }
    if (token_pass_casts_offsets(read->tokens, job->header_folders)) {
        g_strv_builder_add(arguments, "--casts-offsets");
    }
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *said = NULL;
    char *printed = tool_run(WORDS(program), (const char *const *)words, &said);
    if (!printed) {
        g_autofree char *explained = explain_tool_errors(said);
        fail(error, "%s", explained);
        return NULL;
    }
    g_ptr_array_add(job->objects, g_steal_pointer(&object));
    return printed;
}

// A case may name an instance of a template that the file itself never makes.
static const char *template_entry(const kernel_source *source)
{
    return source->entry && strchr(source->entry, '<') ? source->entry : NULL;
}

// `entries` is NULL for the host.
static bool compile_for_target(const build_job *job, const source_text *read, int file_number, cJSON *entries,
                               char **error)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    const token_pass pass = {read->tokens, job->header_folders, read->is_cpp, .for_host = !entries, before};
    if (template_entry(job->source)) {
        g_string_printf(after, "# 1 \"\\\"entry\\\"\"\nauto aicsim_instance = &%s;\n", job->source->entry);
    }
    g_autofree char *code = job_file(job, "code.bc");
    if (!token_pass_run(&pass, error) || !translate(job, read, before->str, after->str, code, error)) {
        return false;
    }
    g_autofree char *printed = lower(job, read, file_number, code, error);
    if (printed && entries) {
        g_autoptr(cJSON) built = cJSON_Parse(printed);
        kinds_merge(entries, json_member(built, "entries"));
        json_set(job->description, "compiler", cJSON_DetachItemFromObject(built, "compiler"));
    }
    return printed != NULL;
}

static bool asks_for_kind(const token_list *tokens, char *const *ignored_folders)
{
    bool asks = false;
    for (guint i = 0; i < tokens->files->len && !asks; i++) {
        g_autofree char *text = NULL;
        if (!folders_path_within_any(tokens->files->pdata[i], ignored_folders) &&
            g_file_get_contents(tokens->files->pdata[i], &text, NULL, NULL)) {
            asks = strstr(text, "ASCEND_IS_") || strstr(text, "ASC_IS_") || strstr(text, "g_coreType") ||
                   strstr(text, "__DAV_");
        }
    }
    return asks;
}

static bool compile_for_cores(build_job *job, int file_number, cJSON *entries, char **error)
{
    const char *path = job->paths[file_number];
    g_auto(source_text) first = {0}, second = {0};
    if (!preprocess(job, path, TARGET_VECTOR, &first, error)) {
        return false;
    }
    if (token_pass_states_only_cube(first.tokens, job->header_folders)) {
        source_text_clear(&first);
        if (!preprocess(job, path, TARGET_CUBE, &first, error)) {
            return false;
        }
    }
    bool starts_with_vector = first.target == TARGET_VECTOR;
    isa_core_kind first_kind = starts_with_vector ? ISA_AIV : ISA_AIC;
    isa_core_kind second_kind = starts_with_vector ? ISA_AIC : ISA_AIV;
    // If nothing asks, the build for one kind of core reaches all that the other's would.
    bool builds_differ = asks_for_kind(first.tokens, job->header_folders);
    // A library may declare a call for one kind alone. A file that uses it is meant to be built only for that kind.
    bool one_may_fail = builds_differ && !asks_for_kind(first.tokens, job->library_folders);

    g_autofree char *first_error = NULL, *second_error = NULL;
    bool has_first = compile_for_target(job, &first, file_number, entries, &first_error);
    bool needs_second = has_first
                            ? kinds_include(entries, second_kind) || (builds_differ && !kinds_are_all_stated(entries))
                            : one_may_fail;
    bool has_second = needs_second &&
                      preprocess(job, path, starts_with_vector ? TARGET_CUBE : TARGET_VECTOR, &second, &second_error) &&
                      compile_for_target(job, &second, file_number, entries, &second_error);
    if (!has_first && !(has_second && kinds_work_alone(entries, second_kind))) {
        return fail(error, "%s", first_error);
    }
    if (needs_second && !has_second && !(one_may_fail && kinds_work_alone(entries, first_kind))) {
        return fail(error, "%s", second_error);
    }
    kinds_settle(entries);
    return true;
}

static bool compile_file(build_job *job, int file_number, cJSON *entries, char **error)
{
    if (job->kind == BUILD_KERNEL) {
        return compile_for_cores(job, file_number, entries, error);
    }
    g_auto(source_text) read = {0};
    build_target target = job->kind == BUILD_PROGRAM ? TARGET_HOST : TARGET_HOST_STEP;
    if (!preprocess(job, job->paths[file_number], target, &read, error)) {
        return false;
    }
    if (target == TARGET_HOST_STEP) {
        char *object = next_object(job);
        g_ptr_array_add(job->objects, object);
        return translate(job, &read, "", "", object, error);
    }
    job->has_main |= token_pass_defines_main(read.tokens);
    return compile_for_target(job, &read, file_number, NULL, error) &&
           (!token_pass_defines_entry(read.tokens) || compile_for_cores(job, file_number, entries, error));
}

static bool link_objects(const build_job *job, compiled_object *compiled, char **error)
{
    g_autofree char *output = job_file(job, "kernel.so"), *shim = shim_library(job);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (guint i = 0; i < job->objects->len; i++) {
        g_strv_builder_add(arguments, job->objects->pdata[i]);
    }
    g_strv_builder_add_many(arguments, shim, "-o", output, NULL);
    flags_add_link(arguments, job);
    g_autofree char *said = job_run_compiler(job, arguments, NULL, error);
    return said && compiled_object_read(compiled, output, error);
}

static bool compile(build_job *job, compiled_object *compiled, char **error)
{
    g_autoptr(GError) problem = NULL;
    job->folder = g_dir_make_tmp("aicsim-XXXXXX", &problem);
    if (!job->folder) {
        return fail(error, "cannot compile %s: %s", job->paths[0], problem->message);
    }
    g_ptr_array_add(job->inputs, shim_library(job));
    cJSON *files = cJSON_AddArrayToObject(job->description, "files");
    for (int number = 0; job->paths[number]; number++) {
        if (!compile_file(job, number, json_append_object(files), error)) {
            return false;
        }
    }
    if (job->kind == BUILD_PROGRAM && !job->has_main) {
        return fail(error, "%s: a whole program needs a main: a kernel alone runs from a case file", job->paths[0]);
    }
    compiled->description = json_valid_line(job->description);
    compiled->inputs = g_ptr_array_ref(job->inputs);
    return link_objects(job, compiled, error);
}

char *kernel_compiler_identity(void)
{
    g_auto(host_compiler) compiler = {0};
    g_auto(GStrv) folders = preprocess_environment_folders();
    g_autofree char *searched = g_strjoinv(":", folders);
    return g_strjoin("\n", SOURCES_CHECKSUM, compiler_find(&compiler, NULL) ? compiler.identity : "", searched, NULL);
}

static void append_list(GString *key, const char *const *texts)
{
    for (; texts && *texts; texts++) {
        g_string_append_printf(key, "%zu %s", strlen(*texts), *texts);
    }
    g_string_append_c(key, '\n');
}

static char *cache_key(const build_job *job)
{
    g_autofree char *identity = kernel_compiler_identity();
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%d\n", identity, job->kind);
    append_list(key, (const char *const *)job->paths);
    append_list(key, (const char *const *)job->include_folders);
    append_list(key, job->source->defines);
    append_list(key, WORDS(job->source->prelude));
    append_list(key, WORDS(template_entry(job->source)));
    return g_string_free(key, FALSE);
}

bool build_object(const kernel_source *source, build_kind kind, compiled_object *compiled, char **error)
{
    g_auto(build_job) job = {0};
    if (!job_init(&job, source, kind, error)) {
        return false;
    }
    g_autofree char *key = cache_key(&job);
    if (cache_find(key, compiled)) {
        return true;
    }
    int64_t started_us = g_get_real_time();
    if (!compile(&job, compiled, error)) {
        return false;
    }
    cache_store(key, compiled, started_us);
    return true;
}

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
#include "sim/compile/watched_integers.h"

#include <string.h>

#define LOWER_PROGRAM "tools/aicsim-lower"

static char *shim_library(const build_job *job)
{
    return data_path(job->kind == BUILD_HOST_STEP ? "tools/libaicsim-host-shim.a" : "tools/libaicsim-shim.a");
}

static char *next_object(const build_job *job)
{
    g_autofree char *name = g_strdup_printf("%u.o", job->objects->len);
    return job_file(job, name);
}

static bool is_defined(const kernel_source *source, const char *macro)
{
    for (const char *const *define = source->defines; define && *define; define++) {
        if (g_str_has_prefix(*define, macro) && strcspn(*define, "=") == strlen(macro)) {
            return true;
        }
    }
    return false;
}

// Returns what aicsim-lower printed. It joins the IR of `linked` to that of `input`.
static char *lower(const build_job *job, const source_text *read, int file_number, const char *input,
                   const GPtrArray *linked, const char *output, char **error)
{
    static const char *const roles[] = {
        [TARGET_VECTOR] = "--core=vector.", [TARGET_CUBE] = "--core=cube.", [TARGET_HOST] = "--host="};
    g_autofree char *role = g_strdup_printf("%s%d", roles[read->target], file_number);
    g_autofree char *program = data_path(LOWER_PROGRAM), *tensor_api = data_path("device/ascendc");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, role, "--tensor-api", tensor_api, input, output, NULL);
    for (char **folder = job->header_folders; *folder; folder++) {
        g_strv_builder_add_many(arguments, "--headers", *folder, NULL);
    }
    if (!read->is_cpp) {
        g_strv_builder_add(arguments, "--counts-queues");
    }
    if (token_pass_casts_offsets(read->tokens, job->header_folders)) {
        g_strv_builder_add(arguments, "--casts-offsets");
    }
    if (is_defined(job->source, WATCH_INTEGERS_MACRO)) {
        g_strv_builder_add(arguments, "--watch-integers");
    }
    if (read->target == TARGET_HOST && job->queues_copies) {
        g_strv_builder_add(arguments, "--announce-accesses");
    }
    for (guint i = 0; linked && i < linked->len; i++) {
        g_strv_builder_add_many(arguments, "--link", linked->pdata[i], NULL);
    }
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *said = NULL;
    char *printed = tool_run(WORDS(program), (const char *const *)words, &said);
    if (!printed) {
        g_autofree char *explained = explain_tool_errors(said);
        fail(error, "%s", explained);
    }
    return printed;
}

// A case may name an instance of a template that the file itself never makes.
static const char *template_entry(const kernel_source *source)
{
    return source->entry && strchr(source->entry, '<') ? source->entry : NULL;
}

static workspace_place place_of_workspace(const kernel_source *source)
{
    if (!is_defined(source, "HAVE_WORKSPACE")) {
        return WORKSPACE_NOWHERE;
    }
    return is_defined(source, "HAVE_TILING") ? WORKSPACE_BEFORE_TILING : WORKSPACE_LAST;
}

static bool compile_to_ir(const build_job *job, const source_text *read, const char *output, char **error)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    const token_pass pass = {read->tokens,  job->header_folders,
                             read->is_cpp,  .for_host = read->target == TARGET_HOST,
                             before,        place_of_workspace(job->source),
                             job->launchers};
    if (template_entry(job->source)) {
        g_string_printf(after, "# 1 \"\\\"entry\\\"\"\nauto aicsim_instance = &%s;\n", job->source->entry);
    }
    return token_pass_run(&pass, error) && translate(job, read, before->str, after->str, output, error);
}

static bool has_device_functions(const build_job *job, int file_number)
{
    const token_list *list = g_array_index(job->host_texts, source_text, file_number).tokens;
    for (int i = 0; i < list->count; i++) {
        if (token_is_any(list, i, WORDS("__aicore__", "aicore")) &&
            g_str_equal(list->tokens[i].file, job->paths[file_number])) {
            return true;
        }
    }
    return false;
}

static bool calls_other_file(const char *printed)
{
    g_autoptr(cJSON) built = cJSON_Parse(printed);
    return cJSON_IsTrue(json_member(built, "calls_other_file"));
}

// `linked` gains the IR of the program's other files, as built for the same kind of core.
static bool compile_other_files(build_job *job, build_target target, int file_number, GPtrArray *linked, char **error)
{
    for (int other = 0; job->paths[other]; other++) {
        if (other == file_number || !has_device_functions(job, other)) {
            continue;
        }
        g_autofree char *name = g_strdup_printf("other-%d-%d.bc", other, target);
        char *code = job_file(job, name);
        g_ptr_array_add(linked, code);
        g_auto(source_text) read = {0};
        if (!g_file_test(code, G_FILE_TEST_EXISTS) &&
            !(preprocess(job, job->paths[other], target, &read, error) && compile_to_ir(job, &read, code, error))) {
            return false;
        }
    }
    return true;
}

// `entries` is NULL for the host.
static bool compile_for_target(build_job *job, const source_text *read, int file_number, cJSON *entries, char **error)
{
    g_autofree char *code = job_file(job, "code.bc");
    if (!compile_to_ir(job, read, code, error)) {
        return false;
    }
    g_autofree char *object = next_object(job);
    g_autofree char *printed = lower(job, read, file_number, code, NULL, object, error);
    if (printed && job->host_texts->len > 1 && calls_other_file(printed)) {
        g_autoptr(GPtrArray) linked = g_ptr_array_new_with_free_func(g_free);
        g_clear_pointer(&printed, g_free);
        if (compile_other_files(job, read->target, file_number, linked, error)) {
            printed = lower(job, read, file_number, code, linked, object, error);
        }
    }
    if (!printed) {
        return false;
    }
    g_ptr_array_add(job->objects, g_steal_pointer(&object));
    if (!entries) {
        return true;
    }
    g_autoptr(cJSON) built = cJSON_Parse(printed);
    kinds_merge(job->source->architecture, entries, json_member(built, "entries"));
    json_set(job->description, "compiler", cJSON_DetachItemFromObject(built, "compiler"));
    return true;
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
    kinds_settle(job->source->architecture, entries);
    return true;
}

static bool compile_file(build_job *job, int file_number, cJSON *entries, char **error)
{
    if (job->kind == BUILD_KERNEL) {
        return compile_for_cores(job, file_number, entries, error);
    }
    if (job->kind == BUILD_HOST_STEP) {
        g_auto(source_text) read = {0};
        char *object = next_object(job);
        g_ptr_array_add(job->objects, object);
        return preprocess(job, job->paths[file_number], TARGET_HOST_STEP, &read, error) &&
               translate(job, &read, "", "", object, error);
    }
    const source_text *read = &g_array_index(job->host_texts, source_text, file_number);
    return compile_for_target(job, read, file_number, NULL, error) &&
           (!token_pass_defines_entry(read->tokens) || compile_for_cores(job, file_number, entries, error));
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
    if (job->kind == BUILD_PROGRAM && !program_files_read(job, error)) {
        return false;
    }
    cJSON *files = cJSON_AddArrayToObject(job->description, "files");
    for (int number = 0; job->paths[number]; number++) {
        if (!compile_file(job, number, json_append_object(files), error)) {
            return false;
        }
    }
    if (job->kind == BUILD_PROGRAM && !job->has_main) {
        return fail(
            error,
            "%s: a whole program needs a main: add the file that has it, or run the kernel alone from a case file",
            job->paths[0]);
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
    if (job->source->architecture) {
        g_string_append_printf(key, "arch %d\n", job->source->architecture->number);
    }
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

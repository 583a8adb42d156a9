// From preprocessed text to an object file, through the token pass, clang and aicsim-lower.
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/explain.h"
#include "sim/compile/job.h"
#include "sim/compile/token_pass.h"
#include "sim/compile/watched_integers.h"

#include <string.h>

static bool is_defined(const kernel_source *source, const char *macro)
{
    for (const char *const *define = source->defines; define && *define; define++) {
        if (g_str_has_prefix(*define, macro) && strcspn(*define, "=") == strlen(macro)) {
            return true;
        }
    }
    return false;
}

static workspace_place place_of_workspace(const kernel_source *source)
{
    if (!is_defined(source, "HAVE_WORKSPACE")) {
        return WORKSPACE_NOWHERE;
    }
    return is_defined(source, "HAVE_TILING") ? WORKSPACE_BEFORE_TILING : WORKSPACE_LAST;
}

static char *ir_path(const build_job *job, int file_number, build_target target)
{
    return job_file_for(job, file_number, target, "bc");
}

static bool compile_to_ir(const build_job *job, const source_text *read, char **error)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    const token_pass pass = {.list = read->tokens,
                             .header_folders = job->header_folders,
                             .is_cpp = read->is_cpp,
                             .for_host = read->target == TARGET_HOST,
                             .before = before,
                             .workspace = place_of_workspace(job->source),
                             .launchers = job->launchers};
    if (job->template_entry) {
        g_string_printf(after, "# 1 \"\\\"entry\\\"\"\nauto aicsim_instance = &%s;\n", job->template_entry);
    }
    g_autofree char *output = ir_path(job, read->file_number, read->target);
    return token_pass_run(&pass, error) && translate(job, read, before->str, after->str, output, error);
}

static void add_options(GStrvBuilder *arguments, const build_job *job, const source_text *read)
{
    static const char *const roles[] = {
        [TARGET_VECTOR] = "--core=vector.", [TARGET_CUBE] = "--core=cube.", [TARGET_HOST] = "--host="};
    g_autofree char *role = g_strdup_printf("%s%d", roles[read->target], read->file_number);
    g_autofree char *tensor_api = data_path("device/ascendc");
    g_strv_builder_add_many(arguments, role, "--tensor-api", tensor_api, NULL);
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
    if (job->source->runs_long) {
        g_strv_builder_add(arguments, "--keep-registers");
    }
    if (read->target == TARGET_HOST && job->queues_copies) {
        g_strv_builder_add(arguments, "--announce-accesses");
    }
}

// Returns what aicsim-lower says of the object. The IR of `linked`, which may be NULL, is joined to the file's own.
static cJSON *lower(const build_job *job, const source_text *read, const GPtrArray *linked, const char *object,
                    char **error)
{
    g_autofree char *program = data_path("tools/aicsim-lower");
    g_autofree char *input = ir_path(job, read->file_number, read->target);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_options(arguments, job, read);
    for (guint i = 0; linked && i < linked->len; i++) {
        g_strv_builder_add_many(arguments, "--link", linked->pdata[i], NULL);
    }
    g_strv_builder_add_many(arguments, input, object, NULL);
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *printed = tool_run(WORDS(program), (const char *const *)words, error);
    g_autoptr(cJSON) built = printed ? cJSON_Parse(printed) : NULL;
    if (json_member(built, "errors")) {
        g_autofree char *explained = explain_errors(job, NULL, json_member(built, "errors"));
        fail(error, "%s", explained);
        return NULL;
    }
    return g_steal_pointer(&built);
}

static bool has_device_functions(const build_job *job, int file_number)
{
    const source_text *read = job_host_text(job, file_number);
    for (int i = 0; i < read->tokens->count; i++) {
        if (token_is_any(read->tokens, i, WORDS("__aicore__", "aicore")) &&
            g_str_equal(read->tokens->tokens[i].file, read->path)) {
            return true;
        }
    }
    return false;
}

// With the IR of the program's other files, as built for the same kind of core.
static cJSON *lower_with_other_files(build_job *job, const source_text *read, const char *object, char **error)
{
    g_autoptr(GPtrArray) linked = g_ptr_array_new_with_free_func(g_free);
    for (int other = 0; job->paths[other]; other++) {
        if (other == read->file_number || !has_device_functions(job, other)) {
            continue;
        }
        char *code = ir_path(job, other, read->target);
        g_ptr_array_add(linked, code);
        if (g_file_test(code, G_FILE_TEST_EXISTS)) {
            continue;
        }
        g_auto(source_text) other_text = {0};
        if (!preprocess(job, other, read->target, &other_text, error) || !compile_to_ir(job, &other_text, error)) {
            return NULL;
        }
    }
    return lower(job, read, linked, object, error);
}

cJSON *lowering_make_object(build_job *job, const source_text *read, cJSON *objects, char **error)
{
    if (!compile_to_ir(job, read, error)) {
        return NULL;
    }
    g_autofree char *object = job_file_for(job, read->file_number, read->target, "o");
    cJSON *built = lower(job, read, NULL, object, error);
    bool may_call_other_file = read->target != TARGET_HOST && job->host_texts->len > 1;
    if (may_call_other_file && cJSON_IsTrue(json_member(built, "calls_other_file"))) {
        cJSON_Delete(built);
        built = lower_with_other_files(job, read, object, error);
    }
    if (built) {
        cJSON_AddItemToObject(objects, object, cJSON_DetachItemFromObject(built, "imports"));
    }
    return built;
}

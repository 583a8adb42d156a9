// Decides which kinds of core a file is built for. The first build often shows that no second is needed.
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/kinds.h"
#include "sim/compile/token_pass.h"

#include <string.h>

static bool asks_for_kind(const token_list *tokens, char *const *ignored_folders)
{
    for (guint i = 0; i < tokens->files->len; i++) {
        const char *path = tokens->files->pdata[i];
        g_autofree char *text = NULL;
        if (folders_path_within_any(path, ignored_folders) || !g_file_get_contents(path, &text, NULL, NULL)) {
            continue;
        }
        for (const char *const *word = WORDS("ASCEND_IS_", "ASC_IS_", "g_coreType", "__DAV_"); *word; word++) {
            if (strstr(text, *word)) {
                return true;
            }
        }
    }
    return false;
}

static bool compile_for_kind(build_job *job, const source_text *read, cJSON *entries, char **error)
{
    g_autoptr(cJSON) built = lowering_make_object(job, read, job->core_objects, error);
    if (!built) {
        return false;
    }
    kinds_merge(job->source->architecture, entries, json_member(built, "entries"));
    json_set(job->description, "compiler", cJSON_DetachItemFromObject(built, "compiler"));
    return true;
}

static bool preprocess_for_likelier_kind(build_job *job, int file_number, source_text *read, char **error)
{
    if (!preprocess(job, file_number, TARGET_VECTOR, read, error)) {
        return false;
    }
    if (!token_pass_states_only_cube(read->tokens, job->header_folders)) {
        return true;
    }
    source_text_clear(read);
    return preprocess(job, file_number, TARGET_CUBE, read, error);
}

static isa_core_kind kind_of(build_target target)
{
    return target == TARGET_VECTOR ? ISA_AIV : ISA_AIC;
}

static bool compile_afresh(build_job *job, int file_number, build_target target, cJSON *entries, char **error)
{
    g_auto(source_text) read = {0};
    return preprocess(job, file_number, target, &read, error) && compile_for_kind(job, &read, entries, error);
}

static bool compile_needed_kinds(build_job *job, const source_text *first, cJSON *entries, char **error)
{
    build_target second = first->target == TARGET_VECTOR ? TARGET_CUBE : TARGET_VECTOR;
    // If nothing asks, the build for one kind of core reaches all that the other's would.
    bool builds_differ = asks_for_kind(first->tokens, job->header_folders);
    // A library may declare a call for one kind alone. A file that uses it is meant to be built only for that kind.
    bool one_may_fail = builds_differ && !asks_for_kind(first->tokens, job->library_folders);

    g_autofree char *reason = NULL;
    if (!compile_for_kind(job, first, entries, &reason)) {
        bool second_serves = one_may_fail && compile_afresh(job, first->file_number, second, entries, NULL) &&
                             kinds_work_alone(entries, kind_of(second));
        return second_serves || fail(error, "%s", reason);
    }
    bool needs_second = kinds_include(entries, kind_of(second)) || (builds_differ && !kinds_are_all_stated(entries));
    if (!needs_second || compile_afresh(job, first->file_number, second, entries, &reason)) {
        return true;
    }
    bool first_serves = one_may_fail && kinds_work_alone(entries, kind_of(first->target));
    return first_serves || fail(error, "%s", reason);
}

bool cores_compile_file(build_job *job, int file_number, cJSON *entries, char **error)
{
    g_auto(source_text) first = {0};
    if (!preprocess_for_likelier_kind(job, file_number, &first, error) ||
        !compile_needed_kinds(job, &first, entries, error)) {
        return false;
    }
    kinds_settle(job->source->architecture, entries);
    return true;
}

// A first look at all the files of a program, before any is compiled.
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/token_pass.h"

#include <string.h>

// The line marker keeps the build's folder out of the text, so that precompiled headers are found again.
static bool write_launch_headers(const build_job *job, token_list *list, char **error)
{
    for (int at = token_pass_next_entry(list, 0); at != NO_TOKEN; at = token_pass_next_entry(list, at + 1)) {
        g_autofree char *declaration = parameters_declare_launcher(list, at);
        if (!declaration) {
            continue;
        }
        g_autofree char *name = g_strdup_printf("aclrtlaunch_%s.h", parameters_entry_name(list, at));
        g_autofree char *text =
            g_strdup_printf("#include \"acl/acl.h\"\n#ifndef ACLRT_LAUNCH_KERNEL\n"
                            "#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n#endif\n#line 1 \"%s\"\n%s;\n",
                            name, declaration);
        g_autofree char *path = job_file(job, name);
        if (!job_write_file(job, path, text, strlen(text), error)) {
            return false;
        }
    }
    return true;
}

// A file that includes an aclrtlaunch_NAME.h fails until the file with that entry has been read, so it has a second
// turn.
static bool preprocess_all(build_job *job, char **error)
{
    for (int i = 0; job->paths[i]; i++) {
        if (preprocess(job, i, TARGET_HOST, job_host_text(job, i), NULL) &&
            !write_launch_headers(job, job_host_text(job, i)->tokens, error)) {
            return false;
        }
    }
    for (int i = 0; job->paths[i]; i++) {
        if (!job_host_text(job, i)->tokens && !preprocess(job, i, TARGET_HOST, job_host_text(job, i), error)) {
            return false;
        }
    }
    return true;
}

static void note_calls(build_job *job, token_list *list)
{
    for (int i = 0; i < list->count; i++) {
        if (!token_starts_with(list, i, "aclrt") ||
            folders_path_within_any(list->tokens[i].file, job->header_folders)) {
            continue;
        }
        if (token_starts_with(list, i, "aclrtlaunch_")) {
            g_hash_table_add(job->launchers, g_strdup(token_text(list, i)));
        }
        job->queues_copies |=
            token_is_any(list, i, WORDS("aclrtMemcpyAsync", "aclrtMemcpy2dAsync", "aclrtMemsetAsync"));
    }
}

bool program_files_read(build_job *job, char **error)
{
    g_array_set_size(job->host_texts, g_strv_length(job->paths));
    if (!preprocess_all(job, error)) {
        return false;
    }
    for (int i = 0; job->paths[i]; i++) {
        token_list *list = job_host_text(job, i)->tokens;
        note_calls(job, list);
        job->has_main |= token_pass_defines_main(list);
    }
    return true;
}

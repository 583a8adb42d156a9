// Runs the preprocessor, and notes every file that its result depends on.
#include "sim/base/data.h"
#include "sim/base/path.h"
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/macros.h"

#include <string.h>

#define PRELUDE_NAME "prelude.h"

GStrv preprocess_environment_folders(void)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (const char *const *name = WORDS("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"); *name; name++) {
        const char *value = g_getenv(*name);
        g_auto(GStrv) listed = g_strsplit(value ? value : "", ":", -1);
        for (char **folder = listed; *folder; folder++) {
            g_autofree char *tidy = path_tidy(**folder ? *folder : ".");
            g_strv_builder_add(folders, tidy);
        }
    }
    return g_strv_builder_end(folders);
}

static void add_candidates(build_job *job, char *const *folders, const char *name)
{
    for (; *folders; folders++) {
        g_autofree char *path = g_build_filename(*folders, name, NULL);
        job_add_input(job, path);
    }
}

// Beside the files that were read, those that would be read in their place if they came to exist.
static void note_inputs(build_job *job, const token_list *tokens)
{
    for (guint i = 0; i < tokens->files->len; i++) {
        if (g_file_test(tokens->files->pdata[i], G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *path = path_absolute(tokens->files->pdata[i]);
            job_add_input(job, path);
        }
    }
    g_auto(GStrv) environment_folders = preprocess_environment_folders();
    for (guint i = 0; i < tokens->includes->len; i++) {
        const include_line *included = &g_array_index(tokens->includes, include_line, i);
        if (included->is_quoted && g_path_is_absolute(included->from_file)) {
            g_autofree char *folder = g_path_get_dirname(included->from_file);
            add_candidates(job, (char *[]){folder, NULL}, included->name);
        }
        add_candidates(job, job->include_folders, included->name);
        add_candidates(job, environment_folders, included->name);
    }
}

// A source that defines such a macro again would silently ignore the value that it was given.
bool preprocess_write_prelude(const build_job *job, char **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *const *define = job->source->defines; define && *define; define++) {
        g_string_append_printf(text, "#pragma clang final(%.*s)\n", (int)strcspn(*define, "=("), *define);
    }
    g_string_append_printf(text, "#line 1 \"<prelude>\"\n%s\n", job->source->prelude ? job->source->prelude : "");
    g_autofree char *path = job_file(job, PRELUDE_NAME);
    return job_write_file(job, path, text->str, text->len, error);
}

// `stand_ins` is as for macros_hide.
static bool read_source(const build_job *job, source_text *read, const char *stand_ins, char **error)
{
    build_target target = read->target;
    g_autofree char *prelude = job_file(job, PRELUDE_NAME);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    flags_add_language(arguments, read);
    flags_add_macros(arguments, job->source->architecture, target);
    if (stand_ins) {
        g_strv_builder_add_many(arguments, "-I", stand_ins, NULL);
    }
    for (char **folder = job->include_folders; *folder; folder++) {
        g_strv_builder_add_many(arguments, "-I", *folder, NULL);
    }
    for (const char *const *define = job->source->defines; define && *define; define++) {
        g_strv_builder_add_many(arguments, "-D", *define, NULL);
    }
    // The vendor's host headers, and ours that they include, may not hide any other.
    const char *const *late_folders =
        target == TARGET_HOST_STEP ? WORDS("host/cann", "device", "generated") : WORDS("host/cann", "host");
    for (const char *const *name = late_folders; *name; name++) {
        g_autofree char *folder = data_path(*name);
        g_strv_builder_add_many(arguments, "-idirafter", folder, NULL);
    }
    if (job->kind == BUILD_PROGRAM) {
        g_strv_builder_add_many(arguments, "-idirafter", job->folder, NULL); // for aclrtlaunch_NAME.h
    }
    if (target != TARGET_HOST_STEP) {
        g_autofree char *builtins =
            stand_ins ? g_build_filename(stand_ins, BUILTINS_HEADER, NULL) : data_path("device/" BUILTINS_HEADER);
        g_strv_builder_add_many(arguments, "-include", builtins, NULL);
    }
    g_strv_builder_add_many(arguments, "-include", prelude, "-Werror=final-macro", "-E", "-dI", "-dD", "-x",
                            read->is_cpp ? "c++" : "c", read->path, NULL);
    read->text = job_run_compiler(job, read, NULL, arguments, error);
    if (!read->text) {
        return false;
    }
    read->tokens = tokens_read(read->text, strlen(read->text));
    return true;
}

bool preprocess(build_job *job, int file_number, build_target target, source_text *read, char **error)
{
    const char *path = job->paths[file_number];
    *read =
        (source_text){file_number, path, target, .is_cpp = job->kind == BUILD_PROGRAM || !g_str_has_suffix(path, ".c")};
    job->has_cpp |= read->is_cpp;
    g_autofree char *stand_ins = NULL;
    if (!read_source(job, read, NULL, error) || !macros_hide(job, read, &stand_ins, error)) {
        return false;
    }
    note_inputs(job, read->tokens);
    if (!stand_ins) {
        return true;
    }
    source_text_clear(read);
    return read_source(job, read, stand_ins, error);
}

void source_text_clear(source_text *read)
{
    g_clear_pointer(&read->tokens, tokens_destroy);
    g_clear_pointer(&read->text, g_free);
}

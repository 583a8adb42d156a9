#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <sys/wait.h>

char *scratch_folder(void)
{
    g_mkdir_with_parents(BUILD_ROOT "/scratch", 0700);
    char *folder = g_strdup(BUILD_ROOT "/scratch/XXXXXX");
    cr_assert_not_null(g_mkdtemp(folder));
    return folder;
}

char *write_file(const char *folder, const char *name, const char *text)
{
    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    cr_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL), "cannot write %s",
              path);
    return path;
}

char *read_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

command_output *run_program(const char *folder, const char *const *words)
{
    command_output *output = g_new0(command_output, 1);
    g_autoptr(GError) error = NULL;
    int status = 0;
    // Criterion's workers pass their state on in these, and a child that is itself a Criterion test would take it up.
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "BXFI_MAP");
    bool started = g_spawn_sync(folder, (char **)words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output->out,
                                &output->err, &status, &error);
    cr_assert(started, "%s", error ? error->message : "");
    output->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return output;
}

command_output *run_command(const char *folder, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, BUILD_ROOT "/aicsim");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return run_program(folder, (const char *const *)words);
}

void command_output_destroy(command_output *output)
{
    g_free(output->out);
    g_free(output->err);
    g_free(output);
}

void assert_refusal(const char *folder, const char *const *arguments, const char *reason)
{
    g_autoptr(command_output) output = run_command(folder, arguments);
    cr_assert_eq(output->status, 2, "status %d: %s%s", output->status, output->err, output->out);
    assert_contains(output->err, reason);
}

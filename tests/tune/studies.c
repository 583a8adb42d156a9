#include "tests/tune/studies.h"

#include <criterion/criterion.h>
#include <string.h>

static GStrv joined(const char *const *first, const char *const *second)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)first);
    g_strv_builder_addv(builder, (const char **)second);
    return g_strv_builder_end(builder);
}

cJSON *json_of_command(const char *folder, int status, const char *const *arguments)
{
    g_auto(GStrv) words = joined(arguments, WORDS("--json"));
    g_autoptr(command_output) output = run_command(folder, (const char *const *)words);
    cr_assert_eq(output->status, status, "status %d: %s%s", output->status, output->err, output->out);
    cJSON *root = cJSON_ParseWithOpts(output->out, NULL, true);
    cr_assert_not_null(root, "not JSON: %s", output->out);
    return root;
}

GSubprocess *start_command(const char *folder, const char *const *arguments)
{
    const char *program = BUILD_ROOT "/aicsim";
    g_auto(GStrv) words = joined(WORDS(program), arguments);
    g_autofree char *errors = g_build_filename(folder, "errors", NULL);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_set_stderr_file_path(launcher, errors);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)words, NULL);
}

void wait_for_text(const char *folder, const char *name, const char *text)
{
    enum { PAUSE_US = 10 * 1000, MOST_PAUSES = 12000 };
    g_autofree char *path = g_build_filename(folder, name, NULL);
    for (int pauses = 0; pauses < MOST_PAUSES; pauses++, g_usleep(PAUSE_US)) {
        g_autofree char *contents = NULL;
        if (g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text)) {
            return;
        }
    }
    cr_assert_fail("%s never held %s", name, text);
}

int row_count(const cJSON *study)
{
    return cJSON_GetArraySize(json_at(study, "rows"));
}

void assert_same_rows(const cJSON *study, const cJSON *expected)
{
    cr_assert_eq(row_count(study), row_count(expected));
    const cJSON *wanted = json_at(expected, "rows")->child;
    for (const cJSON *row = json_at(study, "rows")->child; row; row = row->next, wanted = wanted->next) {
        cr_assert(cJSON_Compare(json_at(row, "params"), json_at(wanted, "params"), true));
        const char *outcome = json_at(wanted, "task_us") ? "task_us" : "message";
        cr_assert(cJSON_Compare(json_at(row, outcome), json_at(wanted, outcome), true));
    }
}

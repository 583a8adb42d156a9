#include "sim/compile/compiler.h"

#include "sim/base/error.h"

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#define LONGEST_COMPILE_SECONDS "300"

bool compiler_find(host_compiler *compiler, char **error)
{
    const char *command = g_getenv("AICSIM_CC");
    command = command && *command ? command : "clang-19";
    g_autofree char *program = NULL;
    struct stat status;
    if (!g_shell_parse_argv(command, NULL, &compiler->command, NULL) ||
        !(program = g_find_program_in_path(compiler->command[0])) || stat(program, &status) != 0) {
        return fail(error, "cannot find the C compiler \"%s\": install clang 19, or name it in AICSIM_CC", command);
    }
    compiler->identity =
        g_strdup_printf("%s %s %jd %jd", command, program, (intmax_t)status.st_size, (intmax_t)status.st_mtime);
    return true;
}

bool compiler_check_version(const host_compiler *compiler, char **error)
{
    g_autofree char *major =
        tool_run((const char *const *)compiler->command, (const char *[]){"-dumpversion", NULL}, error);
    return major &&
           (g_str_has_prefix(major, "19.") ||
            fail(error,
                 "kernels need clang 19, and \"%s\" is another compiler: unset AICSIM_CC, or name clang 19 there",
                 compiler->command[0]));
}

void compiler_clear(host_compiler *compiler)
{
    g_strfreev(compiler->command);
    g_free(compiler->identity);
}

static void end_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

char *tool_run(const char *const *program, const char *const *arguments, char **error)
{
    // `timeout` also passes the signal of our death on to the whole family of processes that a compiler starts.
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "timeout", LONGEST_COMPILE_SECONDS, NULL);
    g_strv_builder_addv(builder, (const char **)program);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);

    g_autofree char *output = NULL, *complaints = NULL;
    g_autoptr(GError) problem = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, end_with_parent, NULL, &output, &complaints,
                     &status, &problem) &&
        g_spawn_check_wait_status(status, &problem)) {
        return g_steal_pointer(&output);
    }
    if (complaints && *complaints) {
        g_autofree char *text = g_utf8_make_valid(g_strchomp(complaints), -1);
        fail(error, "%s", text);
    } else {
        fail(error, "\"%s\" failed or took over " LONGEST_COMPILE_SECONDS " s: %s", program[0], problem->message);
    }
    return NULL;
}

// The commands that another program carries out, in this very process.
#include "aicsim/worker.h"
#include "sim/cli/options.h"
#include "sim/cli/view_options.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *program_beside(const char *name)
{
    g_autofree char *running = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(running ? running : "");
    return g_build_filename(folder, name, NULL);
}

int command_view(int argc, char **argv)
{
    g_auto(view_options) options = {0};
    g_autofree char *error = NULL;
    const cli_options plain = {0};
    // Read here too, so that --help works where the viewer is not built.
    if (!view_options_parse(argc, argv, &options, &error)) {
        return cli_refuse(&plain, "%s", error);
    }
    g_autofree char *viewer = argv[0] = program_beside("aicsim-view");
    execv(viewer, argv);
    if (errno != ENOENT) {
        return cli_refuse(&plain, "cannot run %s: %s", viewer, g_strerror(errno));
    }
    return cli_refuse(&plain, "this aicsim was built without its viewer, which needs SDL2, SDL2_ttf and SDL2_image. "
                              "A run's trace.json opens at https://ui.perfetto.dev");
}

// So a whole program's input, output and signals are as they would be without us.
int command_exec(int argc, char **argv)
{
    g_autofree char *worker = aicsim_worker_program();
    g_autofree char **words = g_new0(char *, argc + 2);
    words[0] = worker;
    memcpy(words + 1, argv, argc * sizeof *argv);
    execv(worker, words);
    return cli_refuse(&(cli_options){0}, "cannot run %s: %s", worker, g_strerror(errno));
}

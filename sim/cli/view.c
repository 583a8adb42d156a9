#include "sim/cli/options.h"
#include "sim/cli/view_options.h"

#include <errno.h>
#include <unistd.h>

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

// aicsim-worker: the one program in which a user's native code runs.
#include "sim/cli/options.h"
#include "sim/worker/program/serve.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error like a full disk
    guint64 channel = 0;
    if (argc == 3 && g_str_equal(argv[1], "serve") &&
        g_ascii_string_to_unsigned(argv[2], 10, 0, G_MAXINT, &channel, NULL)) {
        serve_requests((int)channel);
        return EXIT_OK;
    }
    if (argc >= 2 && g_str_equal(argv[1], "exec")) {
        return cli_flush_output(run_whole_program(argc - 1, argv + 1));
    }
    fputs("aicsim-worker is started by aicsim and its library; see aicsim --help\n", stderr);
    return EXIT_BAD_INPUT;
}

#include "sim/base/names.h"
#include "sim/cli/options.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *operands, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", "CASE", "Run a kernel: its values, its faults and its time", command_run},
    {"list", "[OPERATOR]", "List the bundled operators, their parameters and cases", command_list},
    {"new", "NAME", "Start a working kernel and case in a new folder", command_new},
    {"sweep", "CASE --vary KEY=VALUES", "Run every combination and rank them", command_sweep},
    {"tune", "CASE", "Search the case's declared space for the fastest tiling", command_tune},
    {"merge", "DIR...", "Join the shards of a sweep or tune", command_merge},
    {"test", "CASE...", "Check many cases, and their times against a baseline", command_test},
    {"diff", "A B", "Compare two runs, two sweeps, or a run and a profile", command_diff},
    {"view", "DIR [DIR]", "Open one run, two runs or a sweep in the viewer", command_view},
    {"chip", "[NAME|FILE]", "List the chips, or answer the platform queries for one", command_chip},
    {"accuracy", "", "Compare predicted times with measured ones", command_accuracy},
    {"calibrate", "", "Fit a chip profile to measured times", command_calibrate},
    {"exec", "FILE... [-- ARGS]", "Build and run a whole program, host code included", command_exec},
};
enum { COMMAND_COUNT = G_N_ELEMENTS(commands), SUMMARY_COLUMN = 32 };

static void print_usage(FILE *stream)
{
    fputs("aicsim simulates kernels for the Ascend AI core.\n\nUsage: aicsim COMMAND [OPTION...]\n\n", stream);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        int width = fprintf(stream, "  %s %s", commands[i].name, commands[i].operands);
        fprintf(stream, "%*s%s\n", SUMMARY_COLUMN - width, "", commands[i].summary);
    }
    fputs("\nTry `aicsim run matmul`, or `aicsim COMMAND --help` for a command's options.\n"
          "Exit status: 0 all is well, 1 the kernel is at fault, 2 the input is.\n",
          stream);
}

static int refuse_command(const char *name)
{
    const char *known[COMMAND_COUNT + 1] = {0};
    for (int i = 0; i < COMMAND_COUNT; i++) {
        known[i] = commands[i].name;
    }
    g_autofree char *error = NULL;
    fail_unknown_name(&error, "command", name, known);
    return cli_refuse(&(cli_options){0}, "%s", error);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *name = argv[1];
    if (strcmp(name, "help") == 0 && argc == 3) {
        return dispatch(3, (char *[]){argv[0], argv[2], (char[]){"--help"}, NULL});
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("aicsim " AICSIM_VERSION);
        return EXIT_OK;
    }
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    return refuse_command(name);
}

int main(int argc, char **argv)
{
    // Numbers keep the C locale's spelling, in files and on the screen.
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error like a full disk
    return cli_flush_output(dispatch(argc, argv));
}

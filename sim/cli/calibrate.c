#include "sim/cli/study_command.h"

#define DEFAULT_PROFILE "calibrated.json"

static char *profile_path_for(const char *given)
{
    if (!given) {
        return g_strdup(DEFAULT_PROFILE);
    }
    bool is_folder = g_str_has_suffix(given, "/") || g_file_test(given, G_FILE_TEST_IS_DIR);
    return is_folder ? g_build_filename(given, DEFAULT_PROFILE, NULL) : g_strdup(given);
}

int command_calibrate(int argc, char **argv)
{
    g_auto(study_command) command = {0};
    g_autofree char *out = NULL;
    const GOptionEntry own[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &out, "The profile (default " DEFAULT_PROFILE ")", "FILE"},
        {"family", 0, 0, G_OPTION_ARG_NONE, &command.family, "Write the timing alone, for chips to extend", NULL},
        {0},
    };
    const cli_usage usage = {
        .name = "calibrate",
        .summary = "Fits a chip's timing constants to measured times, and writes a profile for --chip. It takes the "
                   "measurements that `aicsim accuracy` takes.",
        .extra = own,
    };
    if (!study_command_parse(&command, usage, argc, argv)) {
        return EXIT_BAD_INPUT;
    }
    if (!out && g_file_test(DEFAULT_PROFILE, G_FILE_TEST_EXISTS)) {
        return cli_refuse(&command.options, DEFAULT_PROFILE " exists; replace it, or name another file, with --out");
    }
    command.profile_path = profile_path_for(out);
    return study_command_run(&command);
}

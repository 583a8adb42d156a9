#include "sim/cli/study_command.h"

#define DEFAULT_PROFILE "calibrated.json"

int command_calibrate(int argc, char **argv)
{
    static const char summary[] = "Fits a chip's timing constants to measured times, and writes a profile for --chip. "
                                  "It takes the measurements that `aicsim accuracy` takes.";
    g_auto(study_command) command = {0};
    const GOptionEntry own[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &command.profile_path, "The profile (default " DEFAULT_PROFILE ")",
         "FILE"},
        {"family", 0, 0, G_OPTION_ARG_NONE, &command.family, "Write the timing alone, for chips to extend", NULL},
        {0},
    };
    if (!study_command_parse(&command, "calibrate", summary, own, argc, argv)) {
        return EXIT_BAD_INPUT;
    }
    if (!command.profile_path && g_file_test(DEFAULT_PROFILE, G_FILE_TEST_EXISTS)) {
        return cli_refuse(&command.options, DEFAULT_PROFILE " exists; replace it, or name another file, with --out");
    }
    g_autofree char *given = command.profile_path;
    bool is_folder = given && (g_str_has_suffix(given, "/") || g_file_test(given, G_FILE_TEST_IS_DIR));
    command.profile_path =
        is_folder ? g_build_filename(given, DEFAULT_PROFILE, NULL) : g_strdup(given ? given : DEFAULT_PROFILE);
    return study_command_run(&command);
}

#include "sim/cli/words.h"

#include "sim/base/path.h"
#include "sim/base/text.h"

// A name that is not a file's stays as it is.
static char *spell_path(const char *name, bool absolute)
{
    return absolute && g_file_test(name, G_FILE_TEST_EXISTS) ? path_tidy(name) : g_strdup(name);
}

static void add_files(GStrvBuilder *words, const char *option, char **pairs, bool absolute)
{
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) pair = g_strsplit(*pairs, "=", 2);
        g_autofree char *path = spell_path(pair[1], absolute);
        g_autofree char *word = g_strconcat(pair[0], "=", path, NULL);
        g_strv_builder_add_many(words, option, word, NULL);
    }
}

GStrv words_of_case(const cli_options *options, bool absolute)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    // A bundled operator comes before a folder of its name.
    g_auto(GStrv) bundled = aicsim_bundled_operators();
    g_autofree char *name =
        spell_path(options->operands[0], absolute && !g_strv_contains((const char **)bundled, options->operands[0]));
    g_strv_builder_add(words, name);
    if (options->chip) {
        g_autofree char *chip = spell_path(options->chip, absolute);
        text_add_option(words, "--chip", "%s", chip);
    }
    if (options->clock_mhz > 0) {
        text_add_option(words, "--clock", "%.15g", options->clock_mhz);
    }
    if (options->has_seed) {
        text_add_option(words, "--seed", "%" G_GUINT64_FORMAT, options->seed);
    }
    if (options->operator_name) {
        text_add_option(words, "--operator", "%s", options->operator_name);
    }
    for (char **folder = options->include_folders; folder && *folder; folder++) {
        g_autofree char *path = spell_path(*folder, absolute);
        text_add_option(words, "-I", "%s", path);
    }
    for (char **macro = options->macros; macro && *macro; macro++) {
        text_add_option(words, "-D", "%s", *macro);
    }
    add_files(words, "--input", options->inputs, absolute);
    add_files(words, "--output", options->outputs, false);
    add_files(words, "--expect", options->expects, absolute);
    for (char **setting = options->settings; setting && *setting; setting++) {
        text_add_option(words, "--set", "%s", *setting);
    }
    return g_strv_builder_end(words);
}

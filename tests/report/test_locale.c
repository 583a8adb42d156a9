// A host program's setlocale changes none of our numbers.
#include "aicsim/diff.h"
#include "aicsim/platform.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <locale.h>

// The locale is made here, since few machines have one with a decimal comma installed.
static void use_decimal_comma(void)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(GString) characters = g_string_new("<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n");
    for (unsigned code = 0; code < 128; code++) {
        g_string_append_printf(characters, "<U%04X> /x%02x\n", code, code);
    }
    g_free(write_file(folder, "characters", g_string_append(characters, "END CHARMAP\n")->str));
    g_free(write_file(folder, "source",
                      "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n"));
    command_output_destroy(
        run_program(folder, WORDS("localedef", "-c", "-f", "./characters", "-i", "./source", "./comma")));
    g_setenv("LOCPATH", folder, true);
    cr_assert_not_null(setlocale(LC_NUMERIC, "comma"));
}

static char *all_that_is_written(void)
{
    aicsim_platform *chip = aicsim_platform_open(NULL, NULL);
    cr_assert(aicsim_platform_set_clock_mhz(chip, 1250.5, NULL));
    aicsim_case *definition = open_case("starter", WORDS("n=50000", "factor=2.5"), &(char *){NULL});
    aicsim_options *options = aicsim_options_create();
    aicsim_options_set_flags(options, AICSIM_KEEP_TIMELINE);
    g_autoptr(aicsim_result) result = aicsim_run(definition, chip, options);
    g_autofree char *folder = scratch_folder();
    cr_assert(aicsim_result_write(result, folder, NULL, NULL, NULL));
    g_autoptr(command_output) files =
        run_program(folder, WORDS("sh", "-c", "grep -v '_s\":' report.json; cksum *.csv t*"));
    g_autofree char *profile = aicsim_platform_json(chip);
    g_autofree char *summary = aicsim_result_summary(result, 100, false);
    g_autofree char *diff = aicsim_diff_summary(folder, folder, 100, false, NULL);
    aicsim_options_destroy(options);
    aicsim_case_destroy(definition);
    aicsim_platform_destroy(chip);
    return g_strconcat(files->out, profile, summary, strstr(diff, "Time"), NULL);
}

Test(locale, a_decimal_comma_changes_nothing)
{
    g_autofree char *before = all_that_is_written();
    use_decimal_comma();
    g_autofree char *after = all_that_is_written();
    cr_assert_str_eq(after, before);
    g_autofree char *own = g_strdup_printf("%.1f", 1.5);
    cr_assert_str_eq(own, "1,5", "the host program keeps its locale");
}

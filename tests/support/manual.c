// Follows a page of the manual as a reader would.
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

static char *squeeze_spaces(const char *text)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return g_strstrip(g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL));
}

// The exit status that goes with the output that the page shows.
static int status_shown(const char *transcript)
{
    if (strstr(transcript, "\naicsim: ")) {
        return 2;
    }
    return g_regex_match_simple("\\n(FAULT|MISMATCH|.*error: )", transcript, 0, 0) ? 1 : 0;
}

static void follow_command(const char *folder, const char *transcript)
{
    g_auto(GStrv) lines = g_strsplit(transcript, "\n", -1);
    g_autofree char *script = g_strdup_printf("set -o pipefail; PATH=\"$0:$PATH\"; exec 2>&1; %s", lines[0]);
    g_autoptr(command_output) output = run_program(folder, WORDS("bash", "-c", script, BUILD_ROOT));
    g_autofree char *printed = squeeze_spaces(output->out);
    const char *rest = printed;
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "...", -1);
        for (char **part = parts; *part; part++) {
            g_autofree char *wanted = squeeze_spaces(*part);
            rest = strstr(rest, wanted);
            cr_assert_not_null(rest, "`%s` does not print \"%s\":\n%s", lines[0], wanted, output->out);
            rest += strlen(wanted);
        }
    }
    cr_assert_eq(output->status, status_shown(transcript), "`%s` exits with %d:\n%s", lines[0], output->status,
                 output->out);
}

int follow_manual(const char *page, const char *folder)
{
    g_autofree char *text = read_file(SOURCE_ROOT, page);
    g_autoptr(GRegex) blocks =
        g_regex_new("^```(\\w+)(?: title=\"([^\"]+)\")?(\\n.*?\\n)```$", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int command_count = 0;
    for (g_regex_match(blocks, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        if (*groups[2]) {
            g_free(write_file(folder, groups[2], groups[3] + 1));
        } else if (strcmp(groups[1], "console") == 0) {
            g_auto(GStrv) transcripts = g_strsplit(groups[3], "\n$ ", -1);
            for (char **transcript = transcripts + 1; *transcript; transcript++, command_count++) {
                follow_command(folder, *transcript);
            }
        }
    }
    return command_count;
}

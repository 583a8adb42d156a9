// Replays the fuzzer's seeds, and each input with which it once found a fault. Those named bad-* must be refused.
#include "tests/fuzz/parsers.h"

#include <criterion/criterion.h>
#include <glib.h>

static void replay(const char *parser)
{
    g_autofree char *folder = g_build_filename(SOURCE_ROOT, "tests/fuzz/corpus", parser, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; (name = g_dir_read_name(files)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        g_autofree char *error = NULL;
        gsize size_bytes = 0;
        cr_assert(g_file_get_contents(path, &bytes, &size_bytes, NULL));
        bool accepted = parse_fully(parser, (const uint8_t *)bytes, size_bytes, &error);
        cr_assert_eq(accepted, !g_str_has_prefix(name, "bad-"), "%s: %s", path, error ? error : "accepted");
        cr_assert_eq(accepted, error == NULL, "%s", path);
    }
    cr_assert_gt(count, 0);
}

Test(corpus, npy)
{
    replay("npy");
}

Test(corpus, timeline)
{
    replay("timeline");
}

Test(corpus, tokens)
{
    replay("tokens");
}

Test(corpus, ranges)
{
    replay("ranges");
}

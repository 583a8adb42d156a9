#include "sim/diagnostics/findings.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

Test(catalogue, shows_every_kind_and_prints_what_it_says)
{
    g_autofree char *page = read_file(SOURCE_ROOT, "docs/findings.md");
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        g_autofree char *tag = g_strdup_printf(" [%s]", finding_kind_name((finding_kind)kind));
        assert_contains(page, tag);
    }
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/findings.md", folder), FINDING_KIND_COUNT);
}

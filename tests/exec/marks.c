#include "tests/exec/marks.h"

#include "tests/support/harness.h"

#include <criterion/criterion.h>

int marked_line(const char *file, const char *mark)
{
    g_autofree char *text = read_file(SOURCE_ROOT "/tests/exec", file);
    g_autofree char *comment = g_strdup_printf("// @%s\n", mark);
    const char *place = strstr(text, comment);
    cr_assert_not_null(place, "%s", comment);
    int line = 1;
    for (const char *c = text; c < place; c++) {
        line += *c == '\n';
    }
    return line;
}

// libFuzzer's entry, for the parser that FUZZ_PARSER names.
#include "tests/fuzz/parsers.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    g_autofree char *error = NULL;
    bool accepted = parse_fully(g_getenv("FUZZ_PARSER"), bytes, size_bytes, &error);
    g_assert(accepted == (error == NULL));
    return 0;
}

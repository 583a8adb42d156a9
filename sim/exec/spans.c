#include "sim/exec/spans.h"

GArray *spans_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(byte_range));
}

static guint first_reaching(const GArray *spans, uint64_t byte)
{
    guint low = 0, high = spans->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(spans, byte_range, middle).end < byte) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void spans_set(GArray *spans, byte_range bytes, bool present)
{
    if (bytes.begin >= bytes.end) {
        return;
    }
    guint first = first_reaching(spans, bytes.begin), end = first;
    byte_range whole = bytes;
    for (; end < spans->len && g_array_index(spans, byte_range, end).begin <= bytes.end; end++) {
        const byte_range *next = &g_array_index(spans, byte_range, end);
        whole = (byte_range){MIN(whole.begin, next->begin), MAX(whole.end, next->end)};
    }
    g_array_remove_range(spans, first, end - first);
    const byte_range kept[] = {{whole.begin, present ? whole.end : bytes.begin},
                               {present ? whole.end : bytes.end, whole.end}};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        if (kept[i].begin < kept[i].end) {
            g_array_insert_val(spans, first++, kept[i]);
        }
    }
}

GArray *spans_within(const GArray *spans, byte_range bytes)
{
    GArray *part = spans_new();
    for (guint i = first_reaching(spans, bytes.begin);
         i < spans->len && g_array_index(spans, byte_range, i).begin < bytes.end; i++) {
        const byte_range *next = &g_array_index(spans, byte_range, i);
        spans_set(part, (byte_range){MAX(next->begin, bytes.begin), MIN(next->end, bytes.end)}, true);
    }
    return part;
}

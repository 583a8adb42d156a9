#include "sim/exec/spans.h"

#include <string.h>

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

// The first byte from `from` on whose bit has this value, or the size.
static uint64_t find_bit(const uint64_t *bits, uint64_t from, uint64_t size_bytes, bool value)
{
    for (; from < size_bytes; from = (from / 64 + 1) * 64) {
        uint64_t rest = (value ? bits[from / 64] : ~bits[from / 64]) >> from % 64;
        if (rest) {
            return MIN(from + __builtin_ctzll(rest), size_bytes);
        }
    }
    return size_bytes;
}

GArray *spans_of_bits(const uint64_t *bits, uint64_t size_bytes)
{
    GArray *spans = spans_new();
    for (byte_range next = {0}; (next.begin = find_bit(bits, next.end, size_bytes, true)) < size_bytes;) {
        next.end = find_bit(bits, next.begin, size_bytes, false);
        g_array_append_val(spans, next);
    }
    return spans;
}

byte_range spans_reach(const GArray *spans)
{
    return (byte_range){g_array_index(spans, byte_range, 0).begin,
                        g_array_index(spans, byte_range, spans->len - 1).end};
}

bool spans_equal(const GArray *first, const GArray *second)
{
    return first->len == second->len && memcmp(first->data, second->data, first->len * sizeof(byte_range)) == 0;
}

bool spans_overlap(const GArray *first, const GArray *second, byte_range *shared)
{
    for (guint i = 0; i < first->len; i++) {
        const byte_range *own = &g_array_index(first, byte_range, i);
        guint position = first_reaching(second, own->begin + 1);
        if (position < second->len && g_array_index(second, byte_range, position).begin < own->end) {
            const byte_range *other = &g_array_index(second, byte_range, position);
            *shared = (byte_range){MAX(own->begin, other->begin), MIN(own->end, other->end)};
            return true;
        }
    }
    return false;
}

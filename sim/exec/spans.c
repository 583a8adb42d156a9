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

// Takes out the ranges that overlap or touch the bytes. Returns what those and the bytes covered, and its position.
static byte_range take_touching(GArray *spans, byte_range bytes, guint *position)
{
    guint first = first_reaching(spans, bytes.begin), end = first;
    byte_range whole = bytes;
    for (; end < spans->len && g_array_index(spans, byte_range, end).begin <= bytes.end; end++) {
        const byte_range *next = &g_array_index(spans, byte_range, end);
        whole = (byte_range){MIN(whole.begin, next->begin), MAX(whole.end, next->end)};
    }
    g_array_remove_range(spans, first, end - first);
    *position = first;
    return whole;
}

static void insert_unless_empty(GArray *spans, guint position, byte_range bytes)
{
    if (bytes.begin < bytes.end) {
        g_array_insert_val(spans, position, bytes);
    }
}

void spans_add(GArray *spans, byte_range bytes)
{
    guint position = 0;
    byte_range whole = take_touching(spans, bytes, &position);
    insert_unless_empty(spans, position, whole);
}

void spans_remove(GArray *spans, byte_range bytes)
{
    if (bytes.begin < bytes.end) {
        guint position = 0;
        byte_range whole = take_touching(spans, bytes, &position);
        insert_unless_empty(spans, position, (byte_range){bytes.end, whole.end});
        insert_unless_empty(spans, position, (byte_range){whole.begin, bytes.begin});
    }
}

byte_range spans_first_gap(const GArray *spans, byte_range bytes)
{
    guint next = first_reaching(spans, bytes.begin);
    if (next < spans->len && g_array_index(spans, byte_range, next).begin <= bytes.begin) {
        bytes.begin = g_array_index(spans, byte_range, next++).end;
    }
    if (next < spans->len) {
        bytes.end = MIN(bytes.end, g_array_index(spans, byte_range, next).begin);
    }
    return bytes;
}

GArray *spans_within(const GArray *spans, byte_range bytes)
{
    GArray *part = spans_new();
    for (guint i = first_reaching(spans, bytes.begin);
         i < spans->len && g_array_index(spans, byte_range, i).begin < bytes.end; i++) {
        const byte_range *next = &g_array_index(spans, byte_range, i);
        spans_add(part, (byte_range){MAX(next->begin, bytes.begin), MIN(next->end, bytes.end)});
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

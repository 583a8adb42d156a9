// Tags of definedness, as `isa_shadow` describes them: what is made from several bytes takes the largest of their tags.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint8_t isa_larger_tag(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

// Of `tag` and all of `tags`.
static inline uint8_t isa_largest_tag(uint8_t tag, const uint8_t *tags, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++) {
        tag = isa_larger_tag(tag, tags[i]);
    }
    return tag;
}

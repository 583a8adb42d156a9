// For host code: the fields of a TCubeTiling by number and by name, and the mark that says who chose them.
#ifndef AICSIM_LIB_MATMUL_FIELDS_H
#define AICSIM_LIB_MATMUL_FIELDS_H

#include "lib/matmul_tiling.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>

enum {
    MATMUL_FIELD_COUNT = sizeof(TCubeTiling) / sizeof(int32_t),
    MATMUL_SIGNATURE_FIELD = offsetof(TCubeTiling, depthBL1CacheUB) / sizeof(int32_t),
    MATMUL_SIGNATURE_MARK = 0x4100,
};

static inline const char *matmul_field_name(int field)
{
    static const char *const names[MATMUL_FIELD_COUNT] = {
        "usedCoreNum",
        "M",
        "N",
        "Ka",
        "Kb",
        "singleCoreM",
        "singleCoreN",
        "singleCoreK",
        "baseM",
        "baseN",
        "baseK",
        "depthA1",
        "depthB1",
        "stepM",
        "stepN",
        "isBias",
        "transLength",
        "iterateOrder",
        "shareMode",
        "shareL1Size",
        "shareL0CSize",
        "shareUbSize",
        "batchM",
        "batchN",
        "singleBatchM",
        "singleBatchN",
        "stepKa",
        "stepKb",
        "depthAL1CacheUB",
        "depthBL1CacheUB",
        "dbL0A",
        "dbL0B",
        "dbL0C",
        "ALayoutInfoB",
        "ALayoutInfoS",
        "ALayoutInfoN",
        "ALayoutInfoG",
        "ALayoutInfoD",
        "BLayoutInfoB",
        "BLayoutInfoS",
        "BLayoutInfoN",
        "BLayoutInfoG",
        "BLayoutInfoD",
        "CLayoutInfoB",
        "CLayoutInfoS1",
        "CLayoutInfoN",
        "CLayoutInfoG",
        "CLayoutInfoS2",
        "BatchNum",
        "mxTypePara",
    };
    return names[field];
}

static inline int32_t matmul_field(const TCubeTiling *tiling, int field)
{
    int32_t value = 0;
    memcpy(&value, (const char *)tiling + field * sizeof value, sizeof value);
    return value;
}

static inline void matmul_set_field(TCubeTiling *tiling, int field, int32_t value)
{
    memcpy((char *)tiling + field * sizeof value, &value, sizeof value);
}

// A tiling reaches its kernel as bytes, by ways that only the user knows. So GetTiling leaves a checksum of its choice
// in depthBL1CacheUB, which arch 2201 does not read.
static inline int32_t matmul_signature(const TCubeTiling *tiling)
{
    uint32_t sum = 0;
    for (int field = 0; field < MATMUL_FIELD_COUNT; field++) {
        if (field != MATMUL_SIGNATURE_FIELD) {
            sum = (sum + (uint32_t)matmul_field(tiling, field)) * 2654435761U;
            sum ^= sum >> 15;
        }
    }
    return MATMUL_SIGNATURE_MARK << 16 | (int32_t)(sum & 0xffff);
}

static inline bool matmul_is_signature(int32_t value)
{
    return value >> 16 == MATMUL_SIGNATURE_MARK;
}

// True if the word is that name in snake case.
static inline bool matmul_word_spells(const char *word, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++) {
        if (word[i] != '_' && word[i] != tolower(*name++)) {
            return false;
        }
    }
    return *name == '\0';
}

// A verdict names fields as a case does, in snake case. This gives them the vendor's names, which are never longer.
static inline void matmul_respell_fields(char *text)
{
    while (*text) {
        size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
        for (int field = 0; field < MATMUL_FIELD_COUNT && length > 0; field++) {
            const char *name = matmul_field_name(field);
            if (matmul_word_spells(text, length, name)) {
                memmove(text + strlen(name), text + length, strlen(text + length) + 1);
                length = strlen(name);
                memcpy(text, name, length); // NOLINT(bugprone-not-null-terminated-result): the text goes on
                break;
            }
        }
        text += length > 0 ? length : 1;
    }
}

#endif

// Kernels repeat themselves, so a call is decoded and checked once, and its instruction is kept for all the cores.
//
// What a call decodes to, and whether its on-chip operands pass their checks, depend only on its site, its arguments
// and its core's context: the kind of core, the registers, and the buffers that the block has placed. Of a pointer into
// GM, only its place within a 32-byte block counts.
#pragma once

#include "isa/table.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const void *pc;
    uint32_t frame_site;
    uint32_t code; // see isa_call_code
    uint64_t context;
    const uint64_t *arguments;
    int argument_count;
} call_key;

// A bit of a key's code, set if its pointer into GM is cut to its place within a block.
#define CODE_OF_CUT_POINTER (UINT32_C(1) << 31)

enum { MAX_CHANGED_WORDS = 4 };

// What a call does to the registers, taken as 64-bit words.
typedef struct {
    int count; // if above MAX_CHANGED_WORDS, they are not all listed
    uint8_t positions[MAX_CHANGED_WORDS];
    uint64_t values[MAX_CHANGED_WORDS];
} register_changes;

typedef struct decoding {
    struct decoding *next;      // in its bucket
    struct decoding *successor; // the one that was found after it the last time, or NULL
    const void *pc;
    uint32_t frame_site, code;
    uint64_t context, context_after;
    int8_t gm_operand; // or -1
    bool ends_with_barrier;
    uint64_t arguments[ISA_MAX_ARGUMENTS];
    register_changes changes;
    isa_instruction instruction;
    isa_footprint footprint; // allocated only as far as its last box
} decoding;

enum { DECODING_BUCKET_BITS = 12 };

// It starts as zeros.
typedef struct {
    decoding *buckets[1 << DECODING_BUCKET_BITS];
    decoding *latest; // that was found
    size_t size_bytes;
    uint32_t latest_number;
} decoding_cache;

// Returns a decoding that has its key, and copies of the instruction and of the footprint, if any. The
// caller fills in the rest. A full cache drops all others first.
decoding *decodings_add(decoding_cache *cache, const call_key *key, const isa_instruction *instruction,
                        const isa_footprint *footprint);
void decodings_clear(decoding_cache *cache);

// Scalar work at one site differs only in its `lead`, so it needs no entry. These numbers count down, and others up.
static inline uint32_t decoding_of_scalar_work(uint32_t site, isa_core_kind kind)
{
    return UINT32_MAX - 2 * site - (kind == ISA_AIV ? 1 : 0);
}

// A context is kept as a 64-bit digest, a sum with a term for each part that differs from the start of a block.
uint64_t context_with_buffer(uint64_t context, uint32_t count_placed, int region, bool is_array);
uint64_t context_with_registers(uint64_t context, const isa_registers *before, const isa_registers *after,
                                register_changes *changes);

static inline void register_changes_apply(const register_changes *changes, isa_registers *registers)
{
    for (int i = 0; i < changes->count; i++) {
        memcpy((char *)registers + changes->positions[i] * sizeof(uint64_t), &changes->values[i], sizeof(uint64_t));
    }
}

static inline size_t decodings_bucket(const call_key *key)
{
    uint64_t sum = key->context + (uintptr_t)key->pc + ((uint64_t)key->frame_site << 20);
    for (int i = 0; i < key->argument_count; i++) {
        sum = sum * 9 + key->arguments[i];
    }
    return sum * UINT64_C(0x9E3779B97F4A7C15) >> (64 - DECODING_BUCKET_BITS);
}

static inline bool decoding_matches(const decoding *known, const call_key *key)
{
    if (known->pc != key->pc || known->context != key->context || known->frame_site != key->frame_site ||
        known->code != key->code) {
        return false;
    }
    for (int i = 0; i < key->argument_count; i++) {
        if (known->arguments[i] != key->arguments[i]) {
            return false;
        }
    }
    return true;
}

// The parts that every issue reads.
static inline void decoding_prefetch(const decoding *coming)
{
    __builtin_prefetch(coming);
    __builtin_prefetch(&coming->arguments[2]);
    __builtin_prefetch(&coming->instruction);
    __builtin_prefetch(&coming->instruction.work);
    __builtin_prefetch(&coming->instruction.lead.step);
}

// NULL if there is none. Calls mostly come in the same order as before, which saves the search.
G_ALWAYS_INLINE static inline decoding *decodings_find(decoding_cache *cache, const call_key *key)
{
    decoding *known = cache->latest ? cache->latest->successor : NULL;
    if (!known || !decoding_matches(known, key)) {
        known = cache->buckets[decodings_bucket(key)];
        while (known && !decoding_matches(known, key)) {
            known = known->next;
        }
        if (!known) {
            return NULL;
        }
        if (cache->latest) {
            cache->latest->successor = known;
        }
    }
    cache->latest = known;
    if (known->successor) {
        decoding_prefetch(known->successor);
    }
    return known;
}

#include "sim/engine/decodings.h"

// About as many decodings as there are buckets.
enum { LIMIT_BYTES = 4 << 20 };

enum { REGISTER_WORDS = sizeof(isa_registers) / sizeof(uint64_t) };
_Static_assert(REGISTER_WORDS <= UINT8_MAX, "the registers outgrew register_changes");

decoding *decodings_add(decoding_cache *cache, const call_key *key, const isa_instruction *instruction,
                        const isa_footprint *footprint)
{
    if (cache->size_bytes > LIMIT_BYTES) {
        decodings_clear(cache);
    }
    int box_count = footprint ? footprint->box_count : 0;
    size_t size_bytes = offsetof(decoding, footprint.boxes) + box_count * sizeof(isa_box);
    decoding *added = g_malloc(size_bytes);
    cache->size_bytes += size_bytes;
    added->successor = NULL;
    added->pc = key->pc;
    added->frame_site = key->frame_site;
    added->code = key->code;
    added->context = key->context;
    memcpy(added->arguments, key->arguments, key->argument_count * sizeof *key->arguments);
    added->instruction = *instruction;
    cache->latest_number = cache->latest_number % INT32_MAX + 1;
    added->instruction.decoding = cache->latest_number;
    added->footprint.box_count = box_count;
    for (int i = 0; i < box_count; i++) {
        added->footprint.boxes[i] = footprint->boxes[i];
    }
    decoding **bucket = &cache->buckets[decodings_bucket(key)];
    added->next = *bucket;
    *bucket = added;
    return added;
}

void decodings_clear(decoding_cache *cache)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cache->buckets); i++) {
        while (cache->buckets[i]) {
            decoding *dropped = cache->buckets[i];
            cache->buckets[i] = dropped->next;
            g_free(dropped);
        }
    }
    cache->latest = NULL;
    cache->size_bytes = 0;
}

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static uint64_t term_of(uint64_t part, uint64_t value)
{
    return scramble(scramble(part + 1) + value);
}

uint64_t context_with_buffer(uint64_t context, uint32_t count_placed, int region, bool is_array)
{
    return context + term_of((uint64_t)REGISTER_WORDS + count_placed, is_array ? ~(uint64_t)region : (uint64_t)region);
}

static uint64_t word_of(const isa_registers *registers, size_t position)
{
    uint64_t word;
    memcpy(&word, (const char *)registers + position * sizeof word, sizeof word);
    return word;
}

uint64_t context_with_registers(uint64_t context, const isa_registers *before, const isa_registers *after,
                                register_changes *changes)
{
    changes->count = 0;
    if (memcmp((const char *)before, (const char *)after, sizeof *after) == 0) {
        return context;
    }
    for (size_t position = 0; position < REGISTER_WORDS; position++) {
        uint64_t old_word = word_of(before, position), new_word = word_of(after, position);
        if (new_word == old_word) {
            continue;
        }
        context += term_of(position, new_word) - term_of(position, old_word);
        if (changes->count < MAX_CHANGED_WORDS) {
            changes->positions[changes->count] = (uint8_t)position;
            changes->values[changes->count] = new_word;
        }
        changes->count++;
    }
    return context;
}

#include "sim/check/shadow.h"

#include "sim/base/zero_pages.h"

#include <glib.h>

enum { BLOCK = ISA_BLOCK_BYTES };

static uint64_t block_count(const shadow *memory)
{
    return memory->size_bytes / BLOCK + 1;
}

static uint64_t block_of(const shadow *memory, uint64_t address)
{
    return (address - memory->address) / BLOCK;
}

static uint64_t block_after(const shadow *memory, uint64_t end)
{
    return block_of(memory, end + BLOCK - 1);
}

void shadow_init(shadow *memory, uint64_t address, uint64_t size_bytes)
{
    *memory = (shadow){.address = address, .size_bytes = size_bytes};
    bitset_init(&memory->undefined, block_count(memory));
    bitset_init(&memory->tagged, block_count(memory));
}

void shadow_finish(shadow *memory)
{
    if (memory->tags != NULL) {
        munmap(memory->tags, block_count(memory) * BLOCK);
    }
    bitset_finish(&memory->undefined);
    bitset_finish(&memory->tagged);
}

uint8_t *shadow_tags(shadow *memory, uint64_t address)
{
    if (memory->tags == NULL) {
        memory->tags = map_zero_pages(block_count(memory) * BLOCK);
        g_assert(memory->tags != NULL);
    }
    return memory->tags + (int64_t)(address - memory->address);
}

static void untag(shadow *memory, uint64_t first, uint64_t end)
{
    if (memory->tags == NULL) {
        return;
    }
    while ((first = bitset_next(&memory->tagged, first, end)) < end) {
        uint64_t stop = bitset_next_absent(&memory->tagged, first, end);
        memset(memory->tags + first * BLOCK, TAG_DEFINED, (stop - first) * BLOCK);
        bitset_remove_range(&memory->tagged, first, stop);
        first = stop;
    }
}

void shadow_forget(shadow *memory)
{
    shadow_forget_from(memory, memory->address);
}

void shadow_forget_from(shadow *memory, uint64_t address)
{
    untag(memory, block_of(memory, address), block_count(memory));
    bitset_add_range(&memory->undefined, block_of(memory, address), block_count(memory));
}

uint64_t tags_run_length(const uint8_t *tags, uint64_t count)
{
    uint64_t same = tags[0] * UINT64_C(0x0101010101010101);
    uint64_t length = 0;
    for (uint64_t words[4]; length + sizeof words <= count; length += sizeof words) {
        memcpy(words, tags + length, sizeof words);
        if (((words[0] ^ same) | (words[1] ^ same) | (words[2] ^ same) | (words[3] ^ same)) != 0) {
            break;
        }
    }
    while (length < count && tags[length] == tags[0]) {
        length++;
    }
    return length;
}

// The tag of the byte at an offset.
static uint8_t tag_at(const shadow *memory, uint64_t at)
{
    if (bitset_has(&memory->tagged, at / BLOCK)) {
        return memory->tags[at];
    }
    return bitset_has(&memory->undefined, at / BLOCK) ? TAG_UNWRITTEN : TAG_DEFINED;
}

// One past the last byte from `at` on that has the tag of the undefined byte there.
static uint64_t end_of_run(const shadow *memory, uint64_t at, uint64_t end)
{
    uint8_t tag = tag_at(memory, at);
    while (at < end && tag_at(memory, at) == tag) {
        uint64_t block = at / BLOCK;
        if (bitset_has(&memory->tagged, block)) {
            at += tags_run_length(memory->tags + at, end - at); // it stops at a block whose tags are not spelled out
        } else {
            uint64_t next_tagged = bitset_next(&memory->tagged, block, (end + BLOCK - 1) / BLOCK);
            at = bitset_next_absent(&memory->undefined, block, next_tagged) * BLOCK;
        }
    }
    return MIN(at, end);
}

uint8_t shadow_next_run(const shadow *memory, byte_range range, byte_range *run)
{
    uint64_t at = range.begin - memory->address;
    uint64_t end = range.end - memory->address;
    uint64_t end_block = block_after(memory, range.end);
    while (at < end) {
        uint64_t block = bitset_next(&memory->undefined, at / BLOCK, end_block);
        uint64_t stop = MIN(end, (block + 1) * BLOCK);
        for (at = MAX(at, block * BLOCK); at < stop; at++) {
            uint8_t tag = tag_at(memory, at);
            if (tag != TAG_DEFINED) {
                *run = (byte_range){memory->address + at, memory->address + end_of_run(memory, at, end)};
                return tag;
            }
        }
    }
    return TAG_DEFINED;
}

// The first run whose tag is at least `lowest_tag`.
static uint8_t find_run(const shadow *memory, const byte_box *box, uint8_t lowest_tag, byte_range *run)
{
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        uint8_t tag;
        for (uint64_t at = row.begin; (tag = shadow_next_run(memory, (byte_range){at, row.end}, run)) != TAG_DEFINED;
             at = run->end) {
            if (tag >= lowest_tag) {
                return tag;
            }
        }
    }
    return TAG_DEFINED;
}

uint8_t shadow_find_undefined(const shadow *memory, const byte_box *box, byte_range *run)
{
    return find_run(memory, box, TAG_DEFINED + 1, run);
}

bool shadow_find_unwritten(const shadow *memory, const byte_box *box, byte_range *run)
{
    return find_run(memory, box, TAG_UNWRITTEN, run) == TAG_UNWRITTEN;
}

static void spell_out_blocks(shadow *memory, uint64_t first, uint64_t end)
{
    while ((first = bitset_next(&memory->undefined, first, end)) < end) {
        uint64_t stop = bitset_next_absent(&memory->undefined, first, bitset_next(&memory->tagged, first, end));
        memset(shadow_tags(memory, memory->address + first * BLOCK), TAG_UNWRITTEN, (stop - first) * BLOCK);
        bitset_add_range(&memory->tagged, first, stop);
        first = bitset_next_absent(&memory->tagged, stop, end);
    }
}

static bool has_undefined_tag(const shadow *memory, uint64_t block)
{
    uint64_t words[BLOCK / sizeof(uint64_t)];
    memcpy(words, memory->tags + block * BLOCK, BLOCK);
    return (words[0] | words[1] | words[2] | words[3]) != 0;
}

static void take_in_blocks(shadow *memory, uint64_t first, uint64_t end)
{
    while (first < end) {
        bool is_undefined = has_undefined_tag(memory, first);
        uint64_t stop = first + 1;
        while (stop < end && has_undefined_tag(memory, stop) == is_undefined) {
            stop++;
        }
        if (is_undefined) {
            bitset_add_range(&memory->undefined, first, stop);
            bitset_add_range(&memory->tagged, first, stop);
        } else {
            bitset_remove_range(&memory->undefined, first, stop);
            bitset_remove_range(&memory->tagged, first, stop);
        }
        first = stop;
    }
}

static void define_within_block(shadow *memory, uint64_t begin, uint64_t end)
{
    uint64_t block = block_of(memory, begin);
    if (begin < end && bitset_has(&memory->undefined, block)) {
        spell_out_blocks(memory, block, block + 1);
        memset(shadow_tags(memory, begin), TAG_DEFINED, end - begin);
        take_in_blocks(memory, block, block + 1);
    }
}

void shadow_define(shadow *memory, const byte_box *box)
{
    if (box->begin == box->end || shadow_is_defined_around(memory, box)) {
        return;
    }
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        uint64_t first = block_after(memory, row.begin);
        uint64_t end = MAX(first, block_of(memory, row.end));
        define_within_block(memory, row.begin, MIN(row.end, memory->address + first * BLOCK));
        untag(memory, first, end);
        bitset_remove_range(&memory->undefined, first, end);
        define_within_block(memory, memory->address + end * BLOCK, row.end);
    }
}

void shadow_spell_out(shadow *memory, const byte_box *box)
{
    if (shadow_is_defined_around(memory, box)) {
        return;
    }
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        spell_out_blocks(memory, block_of(memory, row.begin), block_after(memory, row.end));
    }
}

void shadow_take_in(shadow *memory, const byte_box *box)
{
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        take_in_blocks(memory, block_of(memory, row.begin), block_after(memory, row.end));
    }
}

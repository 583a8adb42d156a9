#include "tests/cube/model.h"

int pick(rig *bench, int low, int high)
{
    return g_rand_int_range(bench->random, low, high + 1);
}

int ceil_div(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

uint64_t element_at(const uint8_t *bytes, size_t index, int bits)
{
    if (bits == 4) {
        return bytes[index / 2] >> index % 2 * 4 & 15;
    }
    uint64_t value = 0;
    memcpy(&value, bytes + index * bits / 8, bits / 8);
    return value;
}

void set_element(uint8_t *bytes, size_t index, int bits, uint64_t value)
{
    if (bits == 4) {
        bytes[index / 2] = (bytes[index / 2] & (index % 2 ? 0x0f : 0xf0)) | (value & 15) << index % 2 * 4;
    } else {
        memcpy(bytes + index * bits / 8, &value, bits / 8);
    }
}

typedef union {
    float single;
    uint32_t bits;
    _Float16 half;
    uint16_t half_bits;
} number;

float float_of(uint32_t bits)
{
    return (number){.bits = bits}.single;
}

uint32_t bits_of_float(float value)
{
    return (number){.single = value}.bits;
}

float float_of_half(uint16_t bits)
{
    return (float)(number){.half_bits = bits}.half;
}

uint16_t half_of(float value)
{
    return (number){.half = (_Float16)value}.half_bits;
}

static size_t modelled_bytes(const rig *bench, isa_memory memory)
{
    return memory == ISA_GM ? MODEL_GM_BYTES : bench->size_bytes[memory];
}

rig *rig_with_tags(uint32_t seed)
{
    rig *bench = rig_create(ISA_AIC, seed);
    bench->follows_tags = true;
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        memcpy(bench->tags[memory], bench->memory[ISA_GM] + RIG_GM_BYTES / 2 + memory * 4099,
               modelled_bytes(bench, memory));
    }
    return bench;
}

expectation expect(rig *bench, isa_memory memory)
{
    size_t size_bytes = modelled_bytes(bench, memory);
    return (expectation){bench, memory, size_bytes, g_memdup2(bench->memory[memory], size_bytes),
                         g_memdup2(bench->tags[memory], size_bytes)};
}

void expect_copied(expectation *expected, size_t to, isa_memory source, size_t from, size_t size_bytes)
{
    g_assert(to + size_bytes <= expected->size_bytes);
    memcpy(expected->values + to, expected->bench->memory[source] + from, size_bytes);
    memcpy(expected->tags + to, expected->bench->tags[source] + from, size_bytes);
}

void expect_bytes(expectation *expected, size_t to, uint64_t value, size_t size_bytes, uint8_t tag)
{
    g_assert(to + size_bytes <= expected->size_bytes);
    memcpy(expected->values + to, &value, size_bytes);
    memset(expected->tags + to, tag, size_bytes);
}

static void assert_same(const expectation *expected, const char *what, const uint8_t *actual, const uint8_t *wanted)
{
    if (memcmp(actual, wanted, expected->size_bytes) != 0) {
        size_t at = 0;
        while (actual[at] == wanted[at]) {
            at++;
        }
        cr_assert_fail("%s: %s %zu of %s is 0x%02x, not 0x%02x", expected->bench->instruction.form->name, what, at,
                       isa_memory_name(expected->memory), actual[at], wanted[at]);
    }
}

void assert_as_expected(expectation *expected)
{
    assert_same(expected, "byte", expected->bench->memory[expected->memory], expected->values);
    if (expected->bench->follows_tags) {
        assert_same(expected, "tag", expected->bench->tags[expected->memory], expected->tags);
    }
    g_free(expected->values);
    g_free(expected->tags);
}

void assert_accepted(const rig *bench, bool accepted)
{
    cr_assert(accepted && !bench->complained, "%s", bench->message);
}

void assert_refused(bool accepted)
{
    cr_assert_not(accepted, "the call was accepted");
}

void assert_complaint(const rig *bench, isa_problem problem, const char *words)
{
    cr_assert(bench->complained && bench->problem == problem && strstr(bench->message, words),
              "wanted problem %d with \"%s\", got %d: %s", problem, words, bench->problem, bench->message);
}

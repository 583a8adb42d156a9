#include "tests/vector/trial.h"

enum { READ = 1, WRITTEN = 2 };

trial *trial_create(uint32_t seed)
{
    trial *t = g_new0(trial, 1);
    t->bench = rig_create(ISA_AIV, seed);
    t->bench->proves_footprint = false; // the model says exactly what it must be
    t->bench->follows_tags = true;
    t->label = g_string_new("");
    return t;
}

void trial_destroy(trial *t)
{
    rig_destroy(t->bench);
    g_string_free(t->label, true);
    g_free(t);
}

int pick(trial *t, int low, int high)
{
    return g_rand_int_range(t->bench->random, low, high + 1);
}

bool ctrl_bit(const trial *t, int bit)
{
    return t->bench->registers.ctrl >> bit & 1;
}

void set_ctrl_bit(trial *t, int bit, bool value)
{
    t->bench->registers.ctrl = (t->bench->registers.ctrl & ~(1ULL << bit)) | (uint64_t)value << bit;
}

uint64_t element_at(const uint8_t *bytes, size_t bit, int bits)
{
    if (bits < 8) {
        return bytes[bit / 8] >> bit % 8 & ((1 << bits) - 1);
    }
    uint64_t value = 0;
    for (int i = 0; i < bits / 8; i++) {
        value |= (uint64_t)bytes[bit / 8 + i] << 8 * i;
    }
    return value;
}

void set_element(uint8_t *bytes, size_t bit, int bits, uint64_t value)
{
    if (bits < 8) {
        bytes[bit / 8] ^= ((element_at(bytes, bit, bits) ^ value) & ((1 << bits) - 1)) << bit % 8;
    }
    for (int i = 0; i < bits / 8; i++) {
        bytes[bit / 8 + i] = value >> 8 * i;
    }
}

void put(trial *t, size_t address, size_t index, isa_type type, number value)
{
    set_element(t->bench->memory[ISA_UB] + address, index * bits_of(type), bits_of(type),
                is_real(type) ? real_bits(value, type, TO_EVEN) : wrapped_bits(value, type));
}

number get(const trial *t, size_t address, size_t index, isa_type type)
{
    return value_of(element_at(t->bench->memory[ISA_UB] + address, index * bits_of(type), bits_of(type)), type);
}

void fill_room(trial *t, isa_memory memory, size_t address, isa_type type)
{
    int bits = bits_of(type);
    for (size_t bit = 0; bit < 8 * ROOM_BYTES; bit += bits) {
        set_element(t->bench->memory[memory] + address, bit, bits, random_bits(t->bench->random, type));
    }
    memset(t->bench->tags[memory] + address, 0, ROOM_BYTES);
    // In clumps, so that long stretches are all defined.
    for (int clump = 0; clump < 16; clump++) {
        uint8_t *tags = t->bench->tags[memory] + address + pick(t, 0, clump < 4 ? 1000 : ROOM_BYTES - 100);
        for (int i = 0; i < 16; i++) {
            tags[pick(t, 0, 99)] = pick(t, 1, 5);
        }
    }
}

static void save(const rig *bench, window *to)
{
    for (int m = ISA_GM; m <= ISA_UB; m++) {
        memcpy(to->bytes[m], bench->memory[m], WINDOW_BYTES);
        memcpy(to->tags[m], bench->tags[m], WINDOW_BYTES);
    }
}

static void restore(rig *bench, const window *from)
{
    for (int m = ISA_GM; m <= ISA_UB; m++) {
        memcpy(bench->memory[m], from->bytes[m], WINDOW_BYTES);
        memcpy(bench->tags[m], from->tags[m], WINDOW_BYTES);
    }
}

static void compare(const trial *t, const char *what, isa_memory memory, const uint8_t *got, const uint8_t *wanted)
{
    if (memcmp(got, wanted, WINDOW_BYTES) == 0) {
        return;
    }
    size_t at = 0;
    while (got[at] == wanted[at]) {
        at++;
    }
    cr_assert_fail("%s: %s of %s byte %zu is %#x, not %#x", t->label->str, what, isa_memory_name(memory), at, got[at],
                   wanted[at]);
}

static void compare_window(const trial *t, const window *wanted, bool across_levels)
{
    for (int m = ISA_GM; m <= ISA_UB; m++) {
        compare(t, across_levels ? "at a higher SIMD level, the value" : "the value", m, t->bench->memory[m],
                wanted->bytes[m]);
        compare(t, "the tag", m, t->bench->tags[m], wanted->tags[m]);
    }
}

static void label_call(trial *t, const char *name, isa_type source, isa_type target, int argument_count,
                       const uint64_t *arguments)
{
    const isa_registers *registers = &t->bench->registers;
    g_string_printf(
        t->label, "%s %s>%s ctrl %#" G_GINT64_MODIFIER "x mask %#" G_GINT64_MODIFIER "x %#" G_GINT64_MODIFIER "x with",
        name, isa_type_name(source), isa_type_name(target), registers->ctrl, registers->mask[1], registers->mask[0]);
    for (int i = 0; i < argument_count; i++) {
        g_string_append_printf(t->label, " %" G_GUINT64_FORMAT, arguments[i]);
    }
}

void trial_run(trial *t, const char *name, isa_type source, isa_type target, int argument_count,
               const uint64_t *arguments)
{
    rig *bench = t->bench;
    label_call(t, name, source, target, argument_count, arguments);
    save(bench, &t->model);
    isa_registers registers = bench->registers;
    isa_vector_results results = bench->results;
    static window portable;
    for (isa_simd_level level = ISA_SIMD_PORTABLE; level <= isa_best_simd_level(); level++) {
        restore(bench, &t->model);
        bench->registers = registers;
        bench->results = results;
        bench->context.simd = level;
        if (!rig_call(bench, name, source, target, argument_count, arguments)) {
            cr_assert_fail("%s: %s", t->label->str, bench->message);
        }
        if (level == ISA_SIMD_PORTABLE) {
            save(bench, &portable);
        } else {
            compare_window(t, &portable, true);
        }
    }
    memset(t->touched, 0, sizeof t->touched);
    t->tag = 0;
}

static void mark(uint8_t *marks, size_t address, size_t size_bytes, bool write)
{
    if (address + size_bytes > WINDOW_BYTES) {
        cr_assert_fail("byte %zu is outside the trial's window", address + size_bytes - 1);
    }
    for (size_t i = address; i < address + size_bytes; i++) {
        marks[i] |= write ? WRITTEN : READ;
    }
}

void model_touch(trial *t, isa_memory memory, size_t address, size_t size_bytes, bool write)
{
    mark(t->touched[memory], address, size_bytes, write);
}

uint64_t model_load(trial *t, size_t bit, int bits)
{
    model_touch(t, ISA_UB, bit / 8, (bits + 7) / 8, false);
    for (int i = 0; i < (bits + 7) / 8; i++) {
        t->tag = MAX(t->tag, t->model.tags[ISA_UB][bit / 8 + i]);
    }
    return element_at(t->model.bytes[ISA_UB], bit, bits);
}

void model_store(trial *t, size_t bit, int bits, uint64_t value)
{
    model_touch(t, ISA_UB, bit / 8, (bits + 7) / 8, true);
    set_element(t->model.bytes[ISA_UB], bit, bits, value);
    uint8_t *tags = &t->model.tags[ISA_UB][bit / 8];
    // An element in the middle of a byte shares its tag with those before it.
    memset(tags, bit % 8 ? MAX(*tags, t->tag) : t->tag, (bits + 7) / 8);
    t->tag = 0;
}

void model_move(trial *t, isa_memory to, size_t target, isa_memory from, size_t source, size_t size_bytes)
{
    model_touch(t, from, source, size_bytes, false);
    model_touch(t, to, target, size_bytes, true);
    memmove(t->model.bytes[to] + target, t->model.bytes[from] + source, size_bytes);
    memmove(t->model.tags[to] + target, t->model.tags[from] + source, size_bytes);
}

void trial_check(trial *t)
{
    compare_window(t, &t->model, false);
    static uint8_t declared[2][WINDOW_BYTES];
    memset(declared, 0, sizeof declared);
    for (int i = 0; i < t->bench->footprint.box_count; i++) {
        const isa_box *box = &t->bench->footprint.boxes[i];
        const isa_operand *operand = &t->bench->instruction.operands[box->operand];
        for (uint64_t run = 0; run < (uint64_t)box->count[0] * box->count[1] * box->count[2]; run++) {
            uint64_t offset_bytes = box->offset_bytes + run % box->count[0] * box->stride_bytes[0] +
                                    run / box->count[0] % box->count[1] * box->stride_bytes[1] +
                                    run / box->count[0] / box->count[1] * box->stride_bytes[2];
            mark(declared[operand->memory], operand->address + offset_bytes, box->run_bytes, box->write);
        }
    }
    for (int m = ISA_GM; m <= ISA_UB; m++) {
        compare(t, "the footprint (1 read, 2 written)", m, declared[m], t->touched[m]);
    }
}

void assert_refused(const trial *t, isa_problem problem, const char *words)
{
    cr_assert(t->bench->refused, "accepted, though it should say \"%s\"", words);
    cr_assert_eq(t->bench->problem, problem, "%s", t->bench->message);
    cr_assert_not_null(strstr(t->bench->message, words), "\"%s\" lacks \"%s\"", t->bench->message, words);
}

void assert_warned(const trial *t, const char *words)
{
    cr_assert(t->bench->complained && !t->bench->refused, "no warning of \"%s\": %s", words, t->bench->message);
    cr_assert_not_null(strstr(t->bench->message, words), "\"%s\" lacks \"%s\"", t->bench->message, words);
}

void assert_accepted(const trial *t)
{
    cr_assert_not(t->bench->complained, "%s", t->bench->message);
}

// Each intrinsic against the call of the C API that wraps it. The two get the same drawn value for each parameter that
// they share by name, on machines that start alike, and must end alike.
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_destroy)

enum { DRAWS = 400, ENOUGH_RUNS = 3, ROOM_BYTES = 16 << 10, COMPARED_BYTES = 64 << 10 };

typedef struct {
    const isa_form *form;
    isa_type_pair types;
    uint64_t arguments[ISA_MAX_ARGUMENTS];
} call;

static const uint64_t addresses[8] = {0x4000, 0x4400, 0x4800, 0x4c00, 0x5000, 0x5400, 0x5800, 0x5c00};

static int position_of(const isa_form *form, const char *name)
{
    for (int i = 0; i < isa_parameter_count(form); i++) {
        if (strcmp(form->parameters[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static bool has_parameters_of(const isa_form *intrinsic, const isa_form *twin)
{
    for (int i = 0; i < isa_parameter_count(twin); i++) {
        if (position_of(intrinsic, twin->parameters[i].name) < 0) {
            return false;
        }
    }
    return true;
}

// An intrinsic that takes untyped pointers stands for a call with any type of that width.
static bool take_types(call *twin, isa_type_pair wanted, bool by_width)
{
    twin->types = wanted;
    for (const isa_type_pair *pair = twin->form->types; pair && pair->source != ISA_TYPE_COUNT; pair++) {
        bool is_same = pair->source == wanted.source && pair->target == wanted.target;
        if (is_same || (by_width && isa_type_bits(pair->source) == isa_type_bits(wanted.source))) {
            twin->types = *pair;
            return true;
        }
    }
    return !twin->form->types;
}

// The form of that name with the most parameters, all of which the intrinsic has too.
static bool find_twin(call *twin, const char *name, const call *intrinsic)
{
    const isa_parameter *first = intrinsic->form->parameters;
    *twin = (call){0};
    for (size_t number = 0, count = isa_form_count(); number < count; number++) {
        call other = {.form = isa_form_at(number)};
        if (strcmp(other.form->name, name) == 0 && has_parameters_of(intrinsic->form, other.form) &&
            take_types(&other, intrinsic->types, first->type == ISA_VOID) &&
            (!twin->form || isa_parameter_count(other.form) > isa_parameter_count(twin->form))) {
            *twin = other;
        }
    }
    return twin->form;
}

// Few windows of a 3D load are legal, so this is always the same one: a whole plain matrix.
static uint64_t field_of_3d_load(const char *name)
{
    if (strstr(name, "extension") || strcmp(name, "channel_size") == 0) {
        return 64;
    }
    return (g_str_has_suffix(name, "_w") || g_str_has_suffix(name, "_h")) && !strstr(name, "size");
}

static uint64_t draw_fixpipe_field(GRand *random, const isa_parameter *field)
{
    static const uint64_t quant_modes[] = {0, 1, 9, 11, 13, 16, 24};
    if (strcmp(field->name, "quant_pre") == 0) {
        return quant_modes[g_rand_int_range(random, 0, G_N_ELEMENTS(quant_modes))];
    }
    return field->max > 3 ? 16 * g_rand_int_range(random, 1, 5) : g_rand_int_range(random, 0, 4) == 0;
}

static uint64_t draw(GRand *random, const isa_form *form, int position)
{
    const isa_parameter *parameter = &form->parameters[position];
    static const uint64_t usual[] = {0, 0, 1, 1, 1, 2, 3, 4, 8, 16};
    uint64_t value = usual[g_rand_int_range(random, 0, G_N_ELEMENTS(usual))];
    if (parameter->kind == ISA_FIELD && strcmp(form->mnemonic, "LOAD_3D") == 0) {
        return field_of_3d_load(parameter->name);
    }
    if (parameter->kind == ISA_FIELD &&
        (form->pipe == ISA_PIPE_MTE1 || strstr(form->name, "fbuf") || strstr(form->name, "load_gm"))) {
        return MIN(parameter->max == 1 ? value == 2 : value, 3); // their targets are small
    }
    if (parameter->kind == ISA_FIELD && form->pipe == ISA_PIPE_FIX) {
        return draw_fixpipe_field(random, parameter);
    }
    if (strcmp(parameter->name, "valid_bit") == 0) {
        return 7;
    }
    if (strcmp(parameter->name, "config") == 0) {
        return 0x100020003;
    }
    if (parameter->max == UINT32_MAX && parameter->c_type) {
        return g_rand_int_range(random, 0, 6); // a pipe
    }
    if (strcmp(parameter->name, "src") == 0 && parameter->field_bits == 64) {
        return ROOM_BYTES; // a gather's table, whose offsets are the zeros in the last room
    }
    if (strcmp(parameter->name, "src_offset") == 0) {
        return 3 * ROOM_BYTES;
    }
    switch (parameter->kind) {
    case ISA_POINTER:
        return parameter->memory == ISA_FB ? 0 : (uint64_t)position * ROOM_BYTES;
    case ISA_OFFSET:
        return 64;
    case ISA_HOST_POINTER:
        return parameter->type == ISA_VOID && position == 2 ? 2 * ROOM_BYTES : (uintptr_t)addresses;
    case ISA_VALUE:
        return 0x3c003c00 + value;
    default:
        return parameter->max == 1 ? value == 2 : value;
    }
}

// A parameter that only the intrinsic has is 0, unless it changes nothing.
static void draw_arguments(GRand *random, call *intrinsic, call *twin)
{
    for (int i = 0; i < isa_parameter_count(intrinsic->form); i++) {
        const isa_parameter *parameter = &intrinsic->form->parameters[i];
        int shared = position_of(twin->form, parameter->name);
        uint64_t value = draw(random, intrinsic->form, i);
        intrinsic->arguments[i] = shared >= 0 || parameter->max == UINT64_MAX ? value : 0;
        if (shared >= 0) {
            twin->arguments[shared] = value;
        }
    }
}

static void prepare(rig *bench, const call *intrinsic)
{
    const char *name = intrinsic->form->name;
    isa_registers *registers = &bench->registers;
    registers->core.kind = intrinsic->form->cores & ISA_AIV ? ISA_AIV : ISA_AIC;
    registers->ctrl = UINT64_C(1) << ISA_CTRL_KEEP_INF_NAN;
    registers->mask[0] = registers->mask[1] = UINT64_MAX >> 4 << 2;
    registers->vector.deq_kind = VECTOR_DEQ_RAW;
    registers->vector.deq_scale = strstr(name, "vdeq") ? 2 * ROOM_BYTES / 32 : 0x3c003c00;
    registers->vector.va_set = UINT8_MAX;
    for (uint64_t i = 0; i < VECTOR_VA_REGISTERS * VECTOR_VA_ADDRESSES; i++) {
        registers->vector.va[i / VECTOR_VA_ADDRESSES][i % VECTOR_VA_ADDRESSES] = 512 * i;
    }
    registers->cube = (isa_cube_registers){.fixpipe_scale = 0x3c000000,
                                           .nd_count = 1,
                                           .feature_maps = {{.width = 8, .height = 8}, {.width = 8, .height = 8}}};
    memset(bench->memory[ISA_UB] + 3 * ROOM_BYTES, 0, ROOM_BYTES);
    bench->proves_footprint = false;
}

static bool run(rig *bench, const call *c)
{
    return rig_call(bench, c->form->name, c->types.source, c->types.target, isa_parameter_count(c->form), c->arguments);
}

static void assert_alike(const rig *left, const rig *right, const char *name)
{
    const isa_instruction *a = &left->instruction, *b = &right->instruction;
    cr_assert(a->kind == b->kind && a->pipe == b->pipe && a->sync.id == b->sync.id, "the kind of %s", name);
    cr_assert(a->work.steps == b->work.steps && a->work.bytes == b->work.bytes &&
                  g_strcmp0(a->work.rate, b->work.rate) == 0,
              "the work of %s", name);
    cr_assert_eq(left->call.returned, right->call.returned, "the value of %s", name);
    cr_assert(left->registers.ctrl == right->registers.ctrl && left->registers.mask[0] == right->registers.mask[0] &&
                  left->registers.store_atomic_config == right->registers.store_atomic_config,
              "the registers after %s", name);
    cr_assert(memcmp(left->results.compare_mask, right->results.compare_mask, VECTOR_MAX_LANES) == 0, "%s", name);
    for (isa_memory memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        size_t size_bytes = MIN(left->size_bytes[memory], COMPARED_BYTES);
        cr_assert(memcmp(left->memory[memory], right->memory[memory], size_bytes) == 0, "%s after %s",
                  isa_memory_name(memory), name);
    }
}

static void compare(rig *left, rig *right, call *intrinsic, call *twin)
{
    int runs = 0;
    for (int attempt = 0; attempt < DRAWS && runs < ENOUGH_RUNS; attempt++) {
        draw_arguments(left->random, intrinsic, twin);
        prepare(left, intrinsic);
        prepare(right, intrinsic);
        bool accepted = run(left, intrinsic);
        cr_assert_eq(accepted, run(right, twin), "%s: %s%s", intrinsic->form->name, left->message, right->message);
        if (accepted) {
            assert_alike(left, right, intrinsic->form->name);
            runs += left->instruction.kind != ISA_DATA || left->instruction.work.bytes > 0 ||
                    left->instruction.work.steps > 0;
        }
    }
    cr_expect(runs > 0 || left->problem == ISA_UNSUPPORTED, "no draw suits %s: %s", intrinsic->form->name,
              left->message);
}

// Returns how many overloads it compared, or -1 if the table lacks the name.
static int check_intrinsic(rig *left, rig *right, const char *name, const char *twin_name)
{
    static const isa_type_pair untyped[] = {ISA_SAME(ISA_VOID), ISA_TYPES_END};
    int compared = -1;
    for (size_t number = 0, count = isa_form_count(); number < count; number++) {
        const isa_form *form = isa_form_at(number);
        if (strcmp(form->name, name) != 0) {
            continue;
        }
        compared = MAX(compared, 0);
        for (const isa_type_pair *pair = form->types ? form->types : untyped; pair->source != ISA_TYPE_COUNT; pair++) {
            call intrinsic = {.form = form, .types = *pair}, twin;
            if (strcmp(form->mnemonic, "PACKED") != 0 && find_twin(&twin, twin_name, &intrinsic)) {
                compare(left, right, &intrinsic, &twin);
                compared++;
            }
        }
    }
    return compared;
}

Test(twins, every_intrinsic_is_there_and_does_what_its_call_does)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(SOURCE_ROOT "/tests/vector/intrinsics-2201.csv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(rig) left = rig_create(ISA_AIV, 1);
    g_autoptr(rig) right = rig_create(ISA_AIV, 1);
    for (char **line = lines; *line; line++) {
        if (**line == '#' || **line == '\0') {
            continue;
        }
        g_auto(GStrv) fields = g_strsplit(*line, ",", 2);
        int compared = check_intrinsic(left, right, fields[0], fields[1]);
        cr_expect_geq(compared, fields[1][0] ? 1 : 0, "%s", *line);
    }
    for (size_t number = 0, count = isa_form_count(); number < count; number++) {
        const isa_form *form = isa_form_at(number);
        g_autofree char *row = g_strdup_printf("\n%s,", form->name);
        bool is_the_vendors = isa_is_intrinsic(form) && !g_str_has_prefix(form->name, "aicsim_");
        cr_expect(!is_the_vendors || strstr(text, row), "intrinsics-2201.csv lacks %s", form->name);
    }
}

#include "sim/check/definedness.h"

#include "isa/cube/product.h"
#include "sim/check/outputs.h"

struct definedness {
    const checker_setup *setup;
    int tensor_count, core_count;
    shadow *tensors;
    shadow (*on_chip)[ISA_MEMORY_COUNT]; // of each core; a size of 0 until it is used
    defined_repeats *known_defined;      // of each core
    origin_table origins;
    isa_context context;
    isa_vector_results *results; // of each core
    GByteArray *overwritten;     // the tags under an atomic store
};

static void init_tensor(shadow *tensor, const region *buffer)
{
    uint64_t end = buffer->address + buffer->size_bytes;
    shadow_init(tensor, buffer->address, region_padded_bytes(buffer));
    if (buffer->starts_defined) {
        // Only the padding, since a large tensor may be barely used.
        byte_box last_block = box_of_range(end - buffer->size_bytes % ISA_BLOCK_BYTES, end);
        shadow_forget_from(tensor, end);
        shadow_define(tensor, &last_block);
    } else {
        shadow_forget(tensor);
    }
    for (unsigned i = 0; i < buffer->defined_count; i++) {
        byte_range offsets = buffer->defined[i];
        byte_box box = box_of_range(buffer->address + offsets.begin, buffer->address + offsets.end);
        shadow_define(tensor, &box);
    }
}

definedness *definedness_create(const checker_setup *setup)
{
    definedness *bytes = g_new0(definedness, 1);
    bytes->setup = setup;
    bytes->tensor_count = setup->regions->tensor_count;
    bytes->core_count = setup->topology->core_count;
    bytes->tensors = g_new(shadow, bytes->tensor_count);
    bytes->on_chip = g_malloc0_n(bytes->core_count, sizeof *bytes->on_chip);
    bytes->known_defined = g_new0(defined_repeats, bytes->core_count);
    bytes->results = g_new0(isa_vector_results, bytes->core_count);
    bytes->overwritten = g_byte_array_new();
    bytes->context = (isa_context){.simd = isa_best_simd_level(), .scratch = g_aligned_alloc(1, ISA_SCRATCH_BYTES, 64)};
    for (int tensor = 0; tensor < bytes->tensor_count; tensor++) {
        init_tensor(&bytes->tensors[tensor], &setup->regions->items[tensor]);
    }
    return bytes;
}

void definedness_destroy(definedness *bytes)
{
    for (int tensor = 0; tensor < bytes->tensor_count; tensor++) {
        shadow_finish(&bytes->tensors[tensor]);
    }
    for (int core = 0; core < bytes->core_count; core++) {
        for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
            shadow_finish(&bytes->on_chip[core][memory]);
        }
    }
    g_byte_array_unref(bytes->overwritten);
    g_aligned_free(bytes->context.scratch);
    g_free(bytes->results);
    g_free(bytes->known_defined);
    g_free(bytes->on_chip);
    g_free(bytes->tensors);
    g_free(bytes);
}

const defined_repeats *definedness_known_repeats(const definedness *bytes, int core)
{
    return &bytes->known_defined[core];
}

static void forget_defined_repeats(defined_repeats *known)
{
    if (known->has_any) {
        *known = (defined_repeats){0};
    }
}

void definedness_begin_block(definedness *bytes, int core)
{
    forget_defined_repeats(&bytes->known_defined[core]);
    for (shadow *memory = bytes->on_chip[core]; memory < bytes->on_chip[core] + ISA_MEMORY_COUNT; memory++) {
        if (memory->size_bytes > 0) {
            shadow_forget(memory);
        }
    }
}

static inline shadow *shadow_of(definedness *bytes, int core, isa_memory memory, int tensor)
{
    if (memory == ISA_GM) {
        return &bytes->tensors[tensor];
    }
    shadow *on_chip = &bytes->on_chip[core][memory];
    if (G_UNLIKELY(on_chip->size_bytes == 0)) {
        shadow_init(on_chip, 0, bytes->setup->memory_bytes[memory]);
        shadow_forget(on_chip);
    }
    return on_chip;
}

static inline shadow *shadow_under(definedness *bytes, const touch *access)
{
    return shadow_of(bytes, access->by.core, access->by.memory, access->by.region);
}

static bool takes_in(const touch *access)
{
    return !access->by.write || access->by.atomic.op != ISA_ATOMIC_NONE;
}

// One instruction whose result is not wholly defined.
typedef struct {
    definedness *bytes;
    const touch *touches, *end;
    uint8_t renamed[TAG_UNWRITTEN + 1]; // the tag that a result gets for each tag that went into it, once known
} spread;

static uint8_t name_unwritten(const spread *pass)
{
    origin_table *origins = &pass->bytes->origins;
    uint8_t tag = origins_find(origins, pass->touches->by.site, false);
    for (const touch *access = pass->touches; tag == TAG_DEFINED && access < pass->end; access++) {
        byte_range run;
        if (takes_in(access) && shadow_find_unwritten(shadow_under(pass->bytes, access), &access->box, &run)) {
            tag = origins_add(origins, &(touch){box_of_range(run.begin, run.end), access->by}, false);
        }
    }
    return tag;
}

static uint8_t name_padding(const spread *pass)
{
    origin_table *origins = &pass->bytes->origins;
    uint8_t tag = origins_find(origins, pass->touches->by.site, true);
    for (const touch *access = pass->touches; tag == TAG_DEFINED && access < pass->end; access++) {
        if (access->by.write) {
            tag = origins_add(origins, access, true);
        }
    }
    return tag;
}

static void rename_tags(spread *pass, uint8_t *tags, uint64_t count)
{
    const memory_access *by = &pass->touches->by;
    bool computes = by->strand == ISA_PIPE_V || by->strand == ISA_PIPE_M;
    for (uint64_t at = 0; at < count;) {
        uint8_t tag = tags[at];
        if (tag != TAG_DEFINED && pass->renamed[tag] == TAG_DEFINED) {
            pass->renamed[tag] = computes && tag != TAG_UNWRITTEN ? origins_use(&pass->bytes->origins, tag, by) : tag;
        }
        uint64_t stop = at + tags_run_length(tags + at, count - at);
        if (pass->renamed[tag] != tag) {
            memset(tags + at, pass->renamed[tag], stop - at);
        }
        at = stop;
    }
}

static void save_overwritten(definedness *bytes, const touch *access)
{
    for (box_row row = box_first_row(&access->box); row.begin < row.end; box_next_row(&access->box, &row)) {
        g_byte_array_append(bytes->overwritten, shadow_tags(shadow_under(bytes, access), row.begin),
                            row.end - row.begin);
    }
}

static void settle_results(spread *pass)
{
    const uint8_t *overwritten = pass->bytes->overwritten->data;
    for (const touch *access = pass->touches; access < pass->end; access++) {
        if (!access->by.write) {
            continue;
        }
        shadow *memory = shadow_under(pass->bytes, access);
        for (box_row row = box_first_row(&access->box); row.begin < row.end; box_next_row(&access->box, &row)) {
            uint8_t *tags = shadow_tags(memory, row.begin);
            for (uint64_t at = 0; takes_in(access) && at < row.end - row.begin; at++, overwritten++) {
                tags[at] = MAX(tags[at], *overwritten);
            }
            rename_tags(pass, tags, row.end - row.begin);
        }
        shadow_take_in(memory, &access->box);
    }
}

static bool uses_compare_register(const isa_instruction *instruction)
{
    return (instruction->reads_state | instruction->writes_state) & ISA_STATE_COMPARE_MASK;
}

// Whether it can have an undefined result although all that it reads from memory is defined.
static bool adds_undefined(const definedness *bytes, const isa_instruction *instruction, int core)
{
    static const uint8_t all_defined[VECTOR_MAX_LANES];
    return instruction->makes_undefined &&
           (!uses_compare_register(instruction) ||
            memcmp(bytes->results[core].compare_tags, all_defined, sizeof all_defined) != 0);
}

// A select passes on only the tags of the lanes that it takes. False in a run without values.
static bool fetch_compare_register(definedness *bytes, int core)
{
    const isa_vector_results *actual = bytes->setup->vector_results(bytes->setup->context, core);
    if (actual != NULL) {
        memcpy(bytes->results[core].compare_mask, actual->compare_mask, sizeof actual->compare_mask);
    }
    return actual != NULL;
}

// With m = 1 the cube reads A as a flat row. If A was loaded as fractals, only its first block is what the kernel
// meant. Gives the tag of the bytes after that block, if they are the first to be undefined.
static uint8_t tag_in_flat_row(const spread *pass, const isa_instruction *instruction)
{
    const cube_product *product = (const void *)instruction->detail;
    const touch *a = pass->touches;
    if (a->by.strand != ISA_PIPE_M || a->by.memory != ISA_L0A || product->a_block_step_bytes != ISA_BLOCK_BYTES) {
        return TAG_DEFINED;
    }
    byte_range run;
    uint8_t tag = shadow_find_undefined(shadow_under(pass->bytes, a), &a->box, &run);
    return tag != TAG_DEFINED && run.begin == a->box.begin + ISA_BLOCK_BYTES ? tag : TAG_DEFINED;
}

static void propagate(definedness *bytes, const isa_instruction *instruction, const touch *touches, int count,
                      bool reads_undefined)
{
    spread pass = {.bytes = bytes, .touches = touches, .end = touches + count};
    pass.renamed[TAG_UNWRITTEN] = reads_undefined ? name_unwritten(&pass) : TAG_DEFINED;
    bool pads = instruction->makes_undefined && !uses_compare_register(instruction);
    isa_shadow tags = {.own_tag = pads ? name_padding(&pass) : TAG_UNWRITTEN - 1};
    int core = touches->by.core;
    forget_defined_repeats(&bytes->known_defined[core]);
    tags.lacks_values = instruction->picks_by_values && !fetch_compare_register(bytes, core);
    for (int i = 0; i < instruction->operand_count; i++) {
        const isa_operand *operand = &instruction->operands[i];
        tags.tags[i] = shadow_tags(shadow_of(bytes, core, operand->memory, operand->region), operand->address);
    }
    g_byte_array_set_size(bytes->overwritten, 0);
    for (const touch *access = touches; access < pass.end; access++) {
        shadow_spell_out(shadow_under(bytes, access), &access->box);
        if (access->by.write && takes_in(access)) {
            save_overwritten(bytes, access);
        }
    }
    bytes->context.results = &bytes->results[core];
    instruction->behaviour->propagate(instruction, &tags, &bytes->context);
    settle_results(&pass);
    uint8_t flat_row_tag = pass.renamed[tag_in_flat_row(&pass, instruction)];
    if (flat_row_tag != TAG_DEFINED && flat_row_tag <= bytes->origins.count) {
        bytes->origins.items[flat_row_tag].is_flat_row = true;
    }
    if (instruction->writes_state & ISA_STATE_COMPARE_MASK) {
        rename_tags(&pass, bytes->results[core].compare_tags, VECTOR_MAX_LANES);
    }
}

static void report_scalar_read(const definedness *bytes, const touch *access, uint8_t tag, byte_range run)
{
    const checker_setup *setup = bytes->setup;
    uint32_t source_site = tag <= bytes->origins.count ? bytes->origins.items[tag].source.by.site : SITE_NONE;
    if (!findings_repeat(setup->findings, FINDING_UNINITIALIZED, "scalar", access->by.site, source_site)) {
        origins_report(
            &bytes->origins, setup, tag, "scalar", access,
            g_strdup_printf("the scalar code reads undefined %s", wording_bytes(setup, &access->by, run).text));
    }
}

// A sum into the accumulator has nowhere else to go.
static bool is_read_by_scalar_code(const isa_instruction *instruction)
{
    return instruction->kind == ISA_SCALAR_LOAD ||
           ((instruction->writes_state & ISA_STATE_VECTOR_RESULT) && !instruction->operands[0].writes);
}

// The tag of the first undefined bytes that the instruction takes in, or TAG_DEFINED.
static uint8_t find_undefined_input(definedness *bytes, const touch *first, const touch *end, byte_range *run)
{
    uint8_t tag = TAG_DEFINED;
    for (const touch *access = first; access < end && tag == TAG_DEFINED; access++) {
        const shadow *memory = shadow_under(bytes, access);
        if (takes_in(access) && !shadow_is_defined_around(memory, &access->box)) {
            tag = shadow_find_undefined(memory, &access->box, run);
        }
    }
    return tag;
}

static void define_results(definedness *bytes, const touch *first, const touch *end)
{
    for (const touch *access = first; access < end; access++) {
        if (access->by.write) {
            shadow_define(shadow_under(bytes, access), &access->box);
        }
    }
}

G_GNUC_NO_INLINE static void follow_undefined(definedness *bytes, const isa_instruction *instruction,
                                              const touch *touches, int count)
{
    byte_range run;
    uint8_t tag = find_undefined_input(bytes, touches, touches + count, &run);
    bool reads_undefined = tag != TAG_DEFINED;
    if (reads_undefined && is_read_by_scalar_code(instruction)) {
        report_scalar_read(bytes, touches, tag, run);
    } else if ((reads_undefined || adds_undefined(bytes, instruction, touches->by.core)) &&
               instruction->behaviour->propagate != NULL) {
        propagate(bytes, instruction, touches, count, reads_undefined);
    } else {
        define_results(bytes, touches, touches + count);
    }
}

// The quick test, whose answer is remembered for a numbered box.
G_GNUC_NO_INLINE static bool learn_if_defined(definedness *bytes, const touch *access, uint8_t number)
{
    if (!shadow_is_defined_around(shadow_under(bytes, access), &access->box)) {
        return false;
    }
    if (number != NO_REPEAT) {
        defined_repeats *known = &bytes->known_defined[access->by.core];
        known->of_memory[access->by.memory][number] = known->has_any = true;
    }
    return true;
}

void definedness_follow(definedness *bytes, const isa_instruction *instruction, const touch *touches,
                        const uint8_t *numbers, int count)
{
    const defined_repeats *known = &bytes->known_defined[touches->by.core];
    bool stays_defined = !instruction->makes_undefined;
    for (int i = 0; stays_defined && i < count; i++) {
        stays_defined =
            known->of_memory[touches[i].by.memory][numbers[i]] || learn_if_defined(bytes, &touches[i], numbers[i]);
    }
    if (!stays_defined) {
        follow_undefined(bytes, instruction, touches, count);
    }
}

void definedness_check_outputs(const definedness *bytes, const gm_history *history)
{
    for (int tensor = 0; tensor < bytes->tensor_count; tensor++) {
        if (bytes->setup->regions->items[tensor].is_output) {
            output_check(bytes->setup, tensor, &bytes->tensors[tensor], &bytes->origins, history);
        }
    }
}

GArray *definedness_defined_ranges(const definedness *bytes, int tensor)
{
    const region *buffer = &bytes->setup->regions->items[tensor];
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(byte_range));
    byte_range hole;
    for (byte_range rest = {buffer->address, buffer->address + buffer->size_bytes}; rest.begin < rest.end;
         rest.begin = hole.end) {
        if (shadow_next_run(&bytes->tensors[tensor], rest, &hole) == TAG_DEFINED) {
            hole = (byte_range){rest.end, rest.end};
        }
        byte_range defined = {rest.begin - buffer->address, hole.begin - buffer->address};
        if (defined.begin < defined.end) {
            g_array_append_val(ranges, defined);
        }
    }
    return ranges;
}

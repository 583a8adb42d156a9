// From a kernel's pointers to operands, and their bounds.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

#include <inttypes.h>

static bool refuse_pointer(core *self, isa_memory wanted, const char *actual)
{
    finding_location where = locate_current(self, instruction_name(self, &self->current));
    report(self->launch,
           (finding){FINDING_BOUNDS, SEVERITY_ERROR, "wrong-memory", .locations = &where, .location_count = 1,
                     .ends_run = true},
           "%s: %s must point into %s, but %s", where.what, self->call.parameter_name, isa_memory_name(wanted), actual);
    return false;
}

static bool refuse_region(core *self, isa_memory wanted, const region *actual)
{
    g_autofree char *text = g_strdup_printf("points to %s in %s", actual->name, isa_memory_name(actual->memory));
    return refuse_pointer(self, wanted, text);
}

static bool resolve_global(core *self, const gm_allocation *allocation, uint64_t pointer, isa_operand *operand)
{
    if (allocation->freed) {
        finding_location where = locate_current(self, instruction_name(self, &self->current));
        report(self->launch,
               (finding){FINDING_BOUNDS, SEVERITY_ERROR, "freed", .locations = &where, .location_count = 1,
                         .ends_run = true},
               "%s uses %s after it was freed", where.what, allocation->region.name);
        return false;
    }
    operand->region = allocation->position;
    operand->address = device_address(allocation, pointer);
    return true;
}

bool operands_resolve(isa_call *call, uint64_t pointer, isa_memory memory, isa_operand *operand)
{
    core *self = (core *)call;
    engine *launch = self->launch;
    operand->memory = memory;
    pointer = gm_pointer_to_copy(launch->setup.memory, pointer);
    const gm_allocation *allocation = gm_find(launch->setup.memory, pointer);
    if (allocation) {
        return memory == ISA_GM ? resolve_global(self, allocation, pointer, operand)
                                : refuse_region(self, memory, &allocation->region);
    }
    int position = -1;
    int64_t address = 0;
    if (!local_split(launch, pointer, &position, &address)) {
        if (self->overfilled != ISA_GM) {
            buffers_report_capacity(self);
        }
        return refuse_pointer(self, memory,
                              memory == ISA_GM
                                  ? "belongs to no tensor"
                                  : "belongs to no buffer; an array needs its memory's qualifier, such as __ubuf__");
    }
    if (position >= 0 && region_at(launch, position)->memory != memory) {
        return refuse_region(self, memory, region_at(launch, position));
    }
    if (memory == ISA_GM) {
        return refuse_pointer(self, memory, pointer == 0 ? "is null" : "is a plain offset or an on-chip address");
    }
    operand->region = position;
    operand->address = (uint64_t)address;
    return true;
}

// The bias table and the fixpipe buffer are addressed by integers, so there a buffer is known by where it lies.
static int region_of_offset(const core *self, const isa_operand *operand)
{
    bool is_offset = rules_of(self->launch, operand->memory)->is_addressed_by_offset;
    for (guint i = self->buffers->len; is_offset && i-- > 0;) {
        int position = g_array_index(self->buffers, placed_buffer, i).region;
        const region *buffer = region_at(self->launch, position);
        if (buffer->memory == operand->memory && operand->address - buffer->address < buffer->size_bytes) {
            return position;
        }
    }
    return whole_memory_region(self->launch, operand->memory);
}

// Whether a card would carry on unharmed: the kernel chose the buffer's address, and has put nothing between its end
// and `end_byte`. The run can then go on too, and show what else the author should know.
static bool overruns_into_free_memory(const core *self, const region *buffer, int64_t end_byte)
{
    uint64_t first = buffer->address + buffer->size_bytes;
    uint64_t end = buffer->address + (uint64_t)end_byte;
    if (buffer->memory == ISA_GM || end > self->launch->setup.memory_bytes[buffer->memory]) {
        return false;
    }
    for (guint i = 0; i < self->buffers->len; i++) {
        const placed_buffer *placed = &g_array_index(self->buffers, placed_buffer, i);
        const region *other = region_at(self->launch, placed->region);
        bool is_in_the_way = other->address < end && first < other->address + other->size_bytes;
        if (other->memory == buffer->memory && (placed->declaration || is_in_the_way)) {
            return false;
        }
    }
    return true;
}

static void report_bounds(core *self, const isa_instruction *instruction, uint64_t sequence, int operand_index,
                          const isa_footprint *footprint)
{
    const isa_operand *operand = &instruction->operands[operand_index];
    const region *buffer = region_at(self->launch, operand->region);
    int64_t start = (int64_t)(operand->address - buffer->address);
    int64_t begin = INT64_MAX;
    int64_t end = INT64_MIN;
    bool writes = false;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        if (box->operand == operand_index) {
            begin = MIN(begin, (int64_t)(start + box->offset_bytes));
            end = MAX(end, (int64_t)(start + isa_box_end(box)));
            writes |= box->write;
        }
    }
    char what[80];
    g_snprintf(what, sizeof what, "%s %s", instruction_name(self, instruction), writes ? "writes" : "reads");
    label declared = format_label("%s is declared here", buffer->name);
    finding_location places[] = {
        locate(self, mark_of(instruction, sequence), what),
        locate(self, (instruction_mark){.site = buffer->site, .sequence = sequence}, declared.text)};
    places[0].buffer = end > 0 ? buffer->name : NULL;
    places[0].memory = buffer->memory;
    places[0].begin_byte = (uint64_t)MAX(begin, 0);
    places[0].end_byte = (uint64_t)MAX(end, 0);
    bool is_before = begin < 0;
    bool ends_run = is_before || !overruns_into_free_memory(self, buffer, end);
    report(
        self->launch,
        (finding){FINDING_BOUNDS, SEVERITY_ERROR, "outside", .locations = places,
                  .location_count = buffer->site ? 2 : 1, .ends_run = ends_run,
                  .fix = is_before
                             ? "check the offset's arithmetic"
                             : "check the offset, count and strides, above all for the last tile and the last block"},
        "%s bytes %" PRId64 " to %" PRId64 " of %s%s%s, which has %" PRIu64 ": %" PRId64 " bytes %s", what, begin,
        end - 1, buffer->name, buffer->unnamed ? "" : " in ", buffer->unnamed ? "" : isa_memory_name(buffer->memory),
        buffer->size_bytes, is_before ? -begin : end - (int64_t)buffer->size_bytes,
        is_before ? "before its start" : "past its end");
    if (ends_run) {
        launch_stop(self);
    }
}

// The card faults on such an address even if every lane is masked off.
_Noreturn static void report_idle_address(core *self, const isa_instruction *instruction, uint64_t sequence,
                                          const isa_operand *operand)
{
    finding_location where = locate(self, mark_of(instruction, sequence), instruction_name(self, instruction));
    report_and_stop(self,
                    (finding){FINDING_BOUNDS, .rule = "address", .locations = &where, .location_count = 1,
                              .fix = "skip the call when it has nothing to do"},
                    "%s has an operand at byte %" PRId64 " of %s, which has %" PRIu64
                    "; the card faults even if no lane is active",
                    where.what, (int64_t)operand->address, isa_memory_name(operand->memory),
                    self->launch->setup.memory_bytes[operand->memory]);
}

// asc_set_cmp_mask loads 16 bytes, but the vendor gives it an array of the 8 that a float select uses. The rest lie in
// the array's padding, and count as undefined.
static bool loads_float_mask(const isa_instruction *instruction, uint64_t begin, uint64_t size_bytes)
{
    enum { FLOAT_MASK_BYTES = 8 };
    return (instruction->writes_state & ISA_STATE_COMPARE_MASK) && instruction->operand_count == 1 &&
           begin < size_bytes && size_bytes - begin >= FLOAT_MASK_BYTES;
}

// A copy may read the padding behind a tensor, which is undefined.
static uint64_t reach_bytes(const isa_instruction *instruction, const isa_box *box, const region *buffer)
{
    bool copies_from_gm = buffer->memory == ISA_GM && instruction->kind == ISA_DATA && !box->write;
    return copies_from_gm ? region_padded_bytes(buffer) : buffer->size_bytes;
}

static void note_use(gm_allocation *allocation, const isa_instruction *instruction, uint64_t begin, const isa_box *box)
{
    allocation->written |= box->write;
    if (allocation->notes_uses) {
        gm_use write = instruction->atomic.op == ISA_ATOMIC_NONE ? GM_WRITE : GM_ATOMIC;
        gm_note_use(allocation, box->write ? write : GM_READ, begin, box);
    }
}

// False after a finding.
static inline bool check_box(core *self, const isa_instruction *instruction, uint64_t sequence,
                             const isa_footprint *footprint, const isa_box *box)
{
    engine *launch = self->launch;
    const isa_operand *operand = &instruction->operands[box->operand];
    const region *buffer = region_at(launch, operand->region);
    uint64_t begin = operand->address - buffer->address + box->offset_bytes;
    uint64_t length_bytes = isa_box_end(box) - box->offset_bytes;
    uint64_t limit_bytes = reach_bytes(instruction, box, buffer);
    bool fits = (begin <= limit_bytes && length_bytes <= limit_bytes - begin) ||
                loads_float_mask(instruction, begin, buffer->size_bytes);
    if (!fits) {
        report_bounds(self, instruction, sequence, box->operand, footprint);
    }
    if (operand->memory == ISA_GM) {
        watchdog_note_transfer(launch, operand->region, begin, box->write ? instruction->work.bytes : 0);
        note_use(launch->tensors[operand->region].allocation, instruction, begin, box);
    } else if (buffer->unnamed) {
        launch->used_bytes[operand->memory] = MAX(launch->used_bytes[operand->memory], begin + length_bytes);
    }
    return fits;
}

// False after a finding.
static bool check_on_chip_address(core *self, const isa_instruction *instruction, uint64_t sequence,
                                  const isa_operand *operand)
{
    if (operand->address >= self->launch->setup.memory_bytes[operand->memory]) {
        report_idle_address(self, instruction, sequence, operand);
    }
    return operand->address >= self->array_end_bytes[operand->memory] ||
           !buffers_warn_of_arrays(self, instruction, operand);
}

bool operands_check(core *self, isa_instruction *instruction, uint64_t sequence, const isa_footprint *footprint)
{
    if (self->overfilled != ISA_GM) {
        buffers_report_capacity(self);
    }
    isa_operand *operands_end = instruction->operands + instruction->operand_count;
    for (isa_operand *operand = instruction->operands; operand < operands_end; operand++) {
        instruction->memories |= 1U << operand->memory;
        if (operand->region < 0) {
            operand->region = region_of_offset(self, operand);
        }
    }
    bool is_sound = true;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        is_sound &= check_box(self, instruction, sequence, footprint, box);
    }
    for (const isa_operand *operand = instruction->operands; operand < operands_end; operand++) {
        if (operand->memory != ISA_GM) {
            is_sound &= check_on_chip_address(self, instruction, sequence, operand);
        }
    }
    return is_sound;
}

void operands_check_gm(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        if (instruction->operands[box->operand].memory == ISA_GM) {
            check_box(self, instruction, self->issued, footprint, box);
        }
    }
}

void operands_fill_pages(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        gm_allocation *allocation =
            operand->memory == ISA_GM ? self->launch->tensors[operand->region].allocation : NULL;
        if (allocation && allocation->unfilled) {
            gm_fill_box(allocation, operand->address - allocation->region.address + box->offset_bytes, box);
        }
    }
}

void operands_bind(core *self, isa_instruction *instruction)
{
    for (isa_operand *operand = instruction->operands; operand < instruction->operands + instruction->operand_count;
         operand++) {
        if (operand->memory == ISA_GM) {
            const gm_allocation *allocation = self->launch->tensors[operand->region].allocation;
            operand->data = allocation->data + (int64_t)(operand->address - allocation->region.address);
        } else {
            operand->data = local_bytes(self, operand->memory) + operand->address;
        }
    }
}

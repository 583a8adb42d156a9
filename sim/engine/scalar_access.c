// Plain C loads and stores. Those of UB and GM become instructions; any other must be of the kernel's own data.
#include "sim/engine/address_space.h"
#include "sim/engine/state.h"

#include <dlfcn.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

static bool is_own_page(core *self, const char *address)
{
    const char *stack_top = self->stack_top;
    uintptr_t page = (uintptr_t)address / PAGE_BYTES + 1;
    uintptr_t *known = &self->launch->known_pages[page % KNOWN_PAGE_COUNT];
    Dl_info library;
    if (*known == page || (address < stack_top && address >= (const char *)__builtin_frame_address(0))) {
        return true;
    }
    if (!dladdr(address, &library)) {
        return false;
    }
    *known = page;
    return true;
}

static void start_record(core *self, const void *pc, size_t size_bytes, bool is_write)
{
    isa_instruction *instruction = &self->current;
    memset(instruction, 0, offsetof(isa_instruction, operands));
    instruction->site = sites_intern(self->launch->setup.sites, self->frame_site, pc);
    instruction->kind = is_write ? ISA_SCALAR_STORE : ISA_SCALAR_LOAD;
    instruction->work.bytes = size_bytes;
    instruction->operand_count = 1;
    instruction->operands[0] = (isa_operand){.region = -1, .reads = !is_write, .writes = is_write};
}

// Caught before it happens, since a wild store could land in the simulator's own memory.
_Noreturn static void report_wild_pointer(core *self, uint64_t pointer)
{
    finding_location where = locate_current(self, instruction_name(self, &self->current));
    report_and_stop(self, (finding){FINDING_CRASH, .rule = "wild-pointer", .locations = &where, .location_count = 1},
                    "%s through %s", where.what,
                    pointer < PAGE_BYTES ? "a null pointer"
                                         : "a pointer that belongs to no tensor, buffer or variable of the kernel");
}

static void check_reach(core *self, isa_memory memory)
{
    if (!(rules_of(self->launch, memory)->scalar_cores & self->id.kind)) {
        finding_location where = locate_current(self, instruction_name(self, &self->current));
        report_and_stop(self,
                        (finding){FINDING_UNSUPPORTED, .rule = "scalar-reach", .locations = &where, .location_count = 1,
                                  .fix = "move the bytes with a copy"},
                        "%s of %s: a %s core's scalar unit reaches only %s", where.what, isa_memory_name(memory),
                        isa_core_kind_name(self->id.kind), self->id.kind == ISA_AIC ? "GM" : "GM and UB");
    }
}

static void check_alignment(core *self, const isa_operand *operand, size_t alignment_bytes)
{
    unsigned excess_bytes = operand->address & (alignment_bytes - 1);
    if (excess_bytes) {
        finding_location where = locate_current(self, instruction_name(self, &self->current));
        report_and_stop(self,
                        (finding){FINDING_ALIGNMENT, .rule = "scalar", .locations = &where, .location_count = 1,
                                  .fix = "keep each element at a multiple of its size, or move its bytes one by one"},
                        "%s of %s is %u past a multiple of its %zu bytes", where.what, isa_memory_name(operand->memory),
                        excess_bytes, alignment_bytes);
    }
}

static void prepare_tensor(core *self, const isa_operand *operand, size_t size_bytes)
{
    engine *launch = self->launch;
    tensor_state *tensor = &launch->tensors[operand->region];
    uint64_t begin_byte = operand->address - tensor->allocation->region.address;
    gm_fill_range(tensor->allocation, begin_byte, begin_byte + size_bytes);
    if (launch->executor) {
        executor_wait_tensor(launch->executor, operand->region, operand->writes);
        return;
    }
    if (operand->reads && begin_byte < tensor->skipped_end_byte &&
        begin_byte + size_bytes > tensor->skipped_begin_byte) {
        launch_stop_for_values(self);
    }
}

static void prepare_ub(core *self, const isa_operand *operand, size_t size_bytes)
{
    uint64_t first = operand->address / ISA_BLOCK_BYTES;
    uint64_t count = (operand->address + size_bytes - 1) / ISA_BLOCK_BYTES - first + 1;
    if (self->launch->executor) {
        executor_wait_core(self->launch->executor, self->position);
    } else if (operand->reads && self->skipped_ub && memchr(self->skipped_ub + first, 1, count)) {
        launch_stop_for_values(self);
    }
    local_expose(self, operand->region);
}

static void prepare_memory(core *self, const isa_operand *operand, size_t size_bytes)
{
    if (operand->memory == ISA_GM) {
        prepare_tensor(self, operand, size_bytes);
    } else {
        prepare_ub(self, operand, size_bytes);
    }
}

void scalar_access(core *self, const void *pc, const void *address, size_t size_bytes, bool is_write,
                   size_t alignment_bytes)
{
    engine *launch = self->launch;
    uint64_t pointer = (uintptr_t)address;
    bool is_device = pointer >= ADDRESS_SPACE_GM_BEGIN && pointer < ADDRESS_SPACE_END;
    if (!is_device && is_own_page(self, address) && is_own_page(self, (const char *)address + size_bytes - 1)) {
        return;
    }
    start_record(self, pc, size_bytes, is_write);
    isa_operand *operand = &self->current.operands[0];
    int position = -1;
    int64_t offset = 0;
    isa_memory memory = ISA_GM;
    if (is_device && local_split(launch, pointer, &position, &offset)) {
        memory = position < 0 ? ISA_UB : region_at(launch, position)->memory;
        check_reach(self, memory);
    } else if (!gm_find(launch->setup.memory, pointer)) {
        report_wild_pointer(self, pointer);
    }
    if (!operands_resolve(&self->call, pointer, memory, operand)) {
        launch_stop(self);
    }
    check_alignment(self, operand, alignment_bytes);
    pipes_issue(self, &self->current);
    prepare_memory(self, operand, size_bytes);
}

void scalar_run_access(core *self)
{
    isa_instruction *instruction = &self->current;
    const isa_operand *operand = &instruction->operands[0];
    prepare_memory(self, operand, instruction->work.bytes);
    operands_bind(self, instruction);
    instruction->behaviour->access(instruction, &self->call, operand->data);
}

void scalar_note_skipped(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        if (!box->write || operand->memory > ISA_UB) {
            continue;
        }
        uint64_t begin = operand->address + box->offset_bytes;
        uint64_t end = operand->address + isa_box_end(box);
        if (operand->memory == ISA_GM) {
            tensor_state *tensor = &self->launch->tensors[operand->region];
            uint64_t base = tensor->allocation->region.address;
            tensor->skipped_begin_byte = MIN(tensor->skipped_begin_byte, begin - base);
            tensor->skipped_end_byte = MAX(tensor->skipped_end_byte, end - base);
            continue;
        }
        if (!self->skipped_ub) {
            self->skipped_ub = g_malloc0(self->launch->setup.memory_bytes[ISA_UB] / ISA_BLOCK_BYTES + 1);
        }
        memset(self->skipped_ub + begin / ISA_BLOCK_BYTES, 1,
               (end - 1) / ISA_BLOCK_BYTES - begin / ISA_BLOCK_BYTES + 1);
    }
}

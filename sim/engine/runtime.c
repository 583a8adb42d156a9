// What a running kernel calls.
#include "sim/engine/address_space.h"
#include "sim/engine/calls.h"
#include "sim/engine/scalar_code.h"

static uint64_t builtin(aicsim_builtin which)
{
    const core *self = running_core;
    switch (which) {
    case AICSIM_BUILTIN_BLOCK_IDX:
        return self->registers.block_index;
    case AICSIM_BUILTIN_BLOCK_NUM:
        return self->registers.block_count;
    case AICSIM_BUILTIN_IS_CUBE_CORE:
        return self->id.kind == ISA_AIC;
    case AICSIM_BUILTIN_DYNAMIC_UB_BYTES:
        return self->launch->setup.dynamic_ub_bytes;
    case AICSIM_BUILTIN_VECTOR_CORES:
        return self->launch->setup.topology->vector_ratio;
    }
    return 0;
}

static void *array(const void *pc, const void *declaration, int memory, const char *name, uint64_t size_bytes)
{
    core *self = leave_kernel();
    uint64_t pointer = buffers_place_array(self, site_of(self, pc), declaration, memory, name, size_bytes);
    self->in_kernel = true;
    return host_pointer(pointer);
}

static void *buffer(const void *pc, int memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes)
{
    core *self = leave_kernel();
    uint64_t pointer = buffers_name(self, site_of(self, pc), memory, name, offset_bytes, size_bytes);
    self->in_kernel = true;
    return host_pointer(pointer);
}

static void scalar_cycles(const void *pc, uint32_t cycles)
{
    core *self = leave_kernel();
    scalar_work_declare(self, site_of(self, pc), cycles);
    self->in_kernel = true;
}

static void note_loop(const void *pc)
{
    core *self = running_core;
    if (self) {
        self->in_kernel = false;
        scalar_work_note_loop(self, site_of(self, pc));
        self->in_kernel = true;
    }
}

static void begin_vendor_code(void)
{
    core *self = leave_kernel();
    scalar_work_begin_vendor_code(self);
    self->in_kernel = true;
}

static void end_vendor_code(void)
{
    scalar_work_end_vendor_code(running_core);
}

static void vendor_step(const void *pc, aicsim_step step)
{
    core *self = leave_kernel();
    scalar_work_note_step(self, site_of(self, pc), step);
    self->in_kernel = true;
}

static void note_slot(const void *pc, aicsim_slot_step step, uint64_t pointer, bool is_vendor_call)
{
    core *self = leave_kernel();
    slots_note_step(self, site_of(self, pc), step, pointer, is_vendor_call);
    self->in_kernel = true;
}

static void note_misuse(const void *pc, aicsim_queue_misuse misuse, uint64_t pointer)
{
    core *self = leave_kernel();
    slots_report_misuse(self, site_of(self, pc), misuse, pointer);
    self->in_kernel = true;
}

static void set_l2_bypass(const void *gm_pointer, bool bypasses)
{
    core *self = leave_kernel();
    const gm_allocation *allocation = gm_find(self->launch->setup.memory, (uintptr_t)gm_pointer);
    if (allocation && !allocation->freed) {
        self->launch->setup.regions->items[allocation->position].bypasses_l2 = bypasses;
    }
    self->in_kernel = true;
}

// On a card an on-chip pointer is a 32-bit offset, so kernels make them from integers.
static void *widen_offset(const core *self, void *address, unsigned how)
{
    enum { NULL_PAGE_BYTES = 4096 };
    uint64_t offset = (uintptr_t)address;
    int position = -1;
    int64_t chip_address = 0;
    if (offset > UINT32_MAX || (offset < NULL_PAGE_BYTES && !(how & AICSIM_ACCESS_MAY_BE_OFFSET)) ||
        !local_split(self->launch, offset, &position, &chip_address) ||
        (uint64_t)chip_address >= self->launch->setup.memory_bytes[ISA_UB]) {
        return address;
    }
    return host_pointer(local_pointer(self->launch, position, chip_address));
}

static void *access_memory(const void *pc, void *address, size_t size_bytes, unsigned how)
{
    if (running_core) {
        core *self = leave_kernel();
        address = widen_offset(self, address, how);
        scalar_access(self, pc, address, size_bytes, how & AICSIM_ACCESS_WRITES, how & AICSIM_ACCESS_ALIGNMENT);
        self->in_kernel = true;
    }
    return address;
}

// Unlike other calls it lets no other core run, since that could come between a load and its store.
static void access_shared(const void *pc, const char *name, const void *address, size_t size_bytes, int is_write)
{
    core *self = running_core;
    self->in_kernel = false;
    shared_variables_access(self, site_of(self, pc), name, address, size_bytes, is_write);
    self->in_kernel = true;
}

static aicsim_core_state *core_state_of_kernel(void)
{
    return &running_core->kernel;
}

static void report_problem(const void *pc, const aicsim_problem_report *found)
{
    core *self = leave_kernel();
    restrictions_report(self, site_of(self, pc), found);
    self->in_kernel = true;
}

_Noreturn static void crash(core *self, uint32_t site, const char *rule, const char *message)
{
    finding_location where = locate(self, (instruction_mark){.site = site, .sequence = self->issued}, "stops here");
    report_and_stop(self, (finding){FINDING_CRASH, .rule = rule, .locations = &where, .location_count = 1}, "%s",
                    message);
}

static void enter_function(const void *caller_pc)
{
    core *self = running_core;
    if (!self) {
        return;
    }
    self->in_kernel = false;
    if (self->frame_depth < KEPT_CALLERS) {
        self->caller_sites[self->frame_depth] = self->frame_site;
    }
    self->frame_depth++;
    self->frame_site = site_of(self, caller_pc);
    if (self->stack_top - (const char *)__builtin_frame_address(0) > AICSIM_STACK_BYTES) {
        crash(self, self->frame_site, "stack",
              "the kernel overflows its 1 MiB stack: endless recursion, or a large local array");
    }
    self->in_kernel = true;
}

static void leave_function(void)
{
    core *self = running_core;
    if (!self) {
        return;
    }
    if (--self->frame_depth < KEPT_CALLERS) {
        self->frame_site = self->caller_sites[self->frame_depth];
    } else {
        self->frame_site = sites_caller(self->launch->setup.sites, self->frame_site);
    }
}

static void print(const char *text)
{
    core *self = leave_kernel();
    self->launch->setup.hooks.print(self->launch->setup.hooks.context, text);
    self->in_kernel = true;
}

static void trap(const void *pc, const char *message)
{
    core *self = leave_kernel();
    crash(self, site_of(self, pc), "trap", message);
}

static void report_for_library(const void *pc, const aicsim_finding *given)
{
    core *self = leave_kernel();
    instruction_mark mark = {.site = site_of(self, pc), .sequence = self->issued};
    finding_location where = locate(self, mark, given->severity == AICSIM_FATAL ? "stops here" : "is called here");
    finding found = {.severity = given->severity == AICSIM_WARNING ? SEVERITY_WARNING : SEVERITY_ERROR,
                     .rule = given->rule,
                     .fix = given->fix,
                     .locations = &where,
                     .location_count = 1};
    if (!finding_kind_from_name(given->kind, &found.kind)) {
        crash(self, mark.site, "report", "the kernel reports a finding of no known kind");
    }
    if (given->severity == AICSIM_FATAL) {
        report_and_stop(self, found, "%s", given->message);
    }
    report(self->launch, found, "%s", given->message);
    self->in_kernel = true;
}

static aicsim_elements inspect(const void *pc, int type, uint64_t pointer, uint32_t count)
{
    core *self = leave_kernel();
    aicsim_elements elements = dump_inspect(self, site_of(self, pc), type, pointer, count);
    self->in_kernel = true;
    return elements;
}

static void post(const void *pc, const void *body, uint32_t size_bytes)
{
    core *self = leave_kernel();
    messages_post(self, site_of(self, pc), body, size_bytes);
    self->in_kernel = true;
}

static int receive(const void *pc, int sub_block, void *body)
{
    core *self = leave_kernel();
    int sender = messages_receive(self, site_of(self, pc), sub_block, body);
    self->in_kernel = true;
    return sender;
}

static void reply(const void *pc, int pipe_number, int sub_block, int channel)
{
    core *self = leave_kernel();
    isa_pipe pipe = ISA_PIPE_S;
    isa_pipe_from_number(pipe_number, &pipe);
    messages_reply(self, site_of(self, pc), pipe, sub_block, channel);
    self->in_kernel = true;
}

static void await_reply(const void *pc, int channel)
{
    core *self = leave_kernel();
    messages_await_reply(self, site_of(self, pc), channel);
    self->in_kernel = true;
}

static uint32_t present_site(const void *pc)
{
    core *self = leave_kernel();
    uint32_t site = site_of(self, pc);
    self->in_kernel = true;
    return site;
}

static uint32_t act_for(uint32_t site)
{
    uint32_t own_site = running_core->frame_site;
    running_core->frame_site = site;
    return own_site;
}

static const char *judge_tiling(const void *given, const void *used, const void *config)
{
    core *self = leave_kernel();
    const engine_hooks *hooks = &self->launch->setup.hooks;
    const char *reason = hooks->judge_tiling(hooks->context, given, used, config);
    self->in_kernel = true;
    return reason;
}

const aicsim_runtime engine_runtime = {
    .call = calls_make,
    .builtin = builtin,
    .array = array,
    .buffer = buffer,
    .scalar_cycles = scalar_cycles,
    .note_slot = note_slot,
    .note_misuse = note_misuse,
    .set_l2_bypass = set_l2_bypass,
    .access = access_memory,
    .enter_function = enter_function,
    .leave_function = leave_function,
    .print = print,
    .trap = trap,
    .report = report_for_library,
    .inspect = inspect,
    .core = core_state_of_kernel,
    .access_shared = access_shared,
    .report_problem = report_problem,
    .note_loop = note_loop,
    .begin_vendor_code = begin_vendor_code,
    .end_vendor_code = end_vendor_code,
    .vendor_step = vendor_step,
    .post = post,
    .receive = receive,
    .reply = reply,
    .await_reply = await_reply,
    .site = present_site,
    .act_for = act_for,
    .judge_tiling = judge_tiling,
};

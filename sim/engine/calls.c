// A call of the instruction table becomes an instruction: decoded afresh, or as it was the last time.
#include "sim/engine/calls.h"

enum { SYSTEM_TICKS_PER_US = 50, NOMINAL_INSTRUCTION_BYTES = 4 };

G_GNUC_NO_INLINE static void fill_row(const engine *launch, table_row *row, const isa_form *form)
{
    *row = (table_row){form, isa_parameter_count(form), .gm_argument = -1};
    bool gives_nothing = form->returns == ISA_VOID && !form->returned_pointer;
    row->may_be_kept = gives_nothing && !form->reads_results && !form->reads_clock && !launch->setup.hooks.drops_sync;
    for (int i = 0; i < row->parameter_count; i++) {
        const isa_parameter *parameter = &form->parameters[i];
        if (parameter->kind == ISA_RESULT || parameter->kind == ISA_HOST_POINTER) {
            row->may_be_kept = false;
        } else if (parameter->kind == ISA_POINTER && parameter->memory == ISA_GM) {
            row->gm_argument = i;
        }
    }
}

// The clock asks for more only when it has timed all that was issued, so after a pause its time is this call's.
static void read_clock(core *self, uint32_t site)
{
    const engine_setup *setup = &self->launch->setup;
    self->current = (isa_instruction){.site = site, .kind = ISA_SCALAR, .pipe = ISA_PIPE_S};
    pipes_issue(self, &self->current);
    core_pause(self);
    double time_us = setup->hooks.core_time_us(setup->hooks.context, self->position);
    const source_frame *frame = sites_user_frame(setup->sites, site);
    self->registers.system_ticks = (uint64_t)(time_us * SYSTEM_TICKS_PER_US);
    self->registers.program_counter = frame ? (uint64_t)frame->line * NOMINAL_INSTRUCTION_BYTES : 0;
}

static void report_wrong_core(core *self, const isa_form *form)
{
    engine *launch = self->launch;
    if (form->idle_on_other_core ||
        findings_repeat(launch->setup.findings, FINDING_UNSUPPORTED, "wrong-core", self->current.site, SITE_NONE)) {
        return;
    }
    bool is_cube = self->id.kind == ISA_AIC;
    self->current.pipe = ISA_PIPE_S;
    finding_location where = locate_current(self, form->name);
    const char *guard = is_cube ? "put it under `if ASCEND_IS_AIV`" : "put it under `if ASCEND_IS_AIC`";
    const char *kind = is_cube ? "declare the kernel __vector__ or __mix__" : "declare the kernel __cube__ or __mix__";
    const isa_topology *topology = launch->setup.topology;
    report(launch,
           (finding){FINDING_UNSUPPORTED, SEVERITY_ERROR, "wrong-core", .locations = &where, .location_count = 1,
                     .fix = topology->cube_ratio && topology->vector_ratio ? guard : kind},
           "%s needs a %s core; on this %s core the card would silently do nothing", form->name,
           is_cube ? "vector" : "cube", is_cube ? "cube" : "vector");
}

static void skip_on_wrong_core(core *self, const isa_form *form)
{
    self->call.returned = 0;
    report_wrong_core(self, form);
    self->current = (isa_instruction){.form = form, .site = self->current.site, .kind = ISA_SCALAR};
    pipes_issue(self, &self->current);
}

// Makes the core's current instruction. `arguments` has room for ISA_MAX_ARGUMENTS.
static void decode(core *self, const isa_form *form, uint64_t *arguments, register_changes *changes)
{
    engine *launch = self->launch;
    if (form->reads_results && !launch->executor) {
        launch_stop_for_values(self);
    } else if (form->reads_results) {
        executor_wait_core(launch->executor, self->position);
    }
    isa_registers before;
    memcpy(&before, &self->registers, sizeof before);
    self->has_complained = false;
    if (!isa_decode(form, arguments, &self->call, &self->current) || launch->stopped) {
        launch_stop(self);
    }
    self->context = context_with_registers(self->context, &before, &self->registers, changes);
}

// Some calls are a scalar load or store, which may go to a register.
static void run_access(core *self)
{
    isa_registers before;
    register_changes changes;
    memcpy(&before, &self->registers, sizeof before);
    scalar_run_access(self);
    self->context = context_with_registers(self->context, &before, &self->registers, &changes);
}

// The others may hold the scalar unit, or depend on other cores or on data.
static bool is_of_a_kind_to_keep(const isa_instruction *instruction)
{
    switch (instruction->kind) {
    case ISA_DATA:
        return !instruction->needs_values;
    case ISA_SCALAR:
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
    case ISA_BARRIER:
    case ISA_BARRIER_ALL:
        return true;
    default:
        return false;
    }
}

// One call, as the cache of decodings knows it.
typedef struct {
    call_key key;
    const table_row *row;
    uint64_t *arguments;             // the pointer into GM, if any, is cut to its place within a block
    uint64_t gm_pointer;             //
    const gm_allocation *allocation; // that it points into
} known_call;

// False unless the one operand in GM is the call's pointer as it was given, or there is neither.
static bool find_gm_operand(const isa_instruction *instruction, const known_call *call, int *gm_operand)
{
    *gm_operand = -1;
    for (int i = 0; i < instruction->operand_count; i++) {
        const isa_operand *operand = &instruction->operands[i];
        if (operand->memory != ISA_GM) {
            continue;
        }
        if (*gm_operand >= 0 || !call->allocation ||
            operand->address != device_address(call->allocation, call->gm_pointer)) {
            return false;
        }
        *gm_operand = i;
    }
    return *gm_operand >= 0 || !call->allocation;
}

// Issues the current instruction, and keeps it unless there is a finding to repeat.
static void keep_and_issue(core *self, const known_call *call, const register_changes *changes)
{
    engine *launch = self->launch;
    isa_instruction *instruction = &self->current;
    isa_footprint *footprint = pipes_footprint(instruction, launch->footprint);
    bool is_sound = !footprint || operands_check(self, instruction, self->issued, footprint);
    int gm_operand = -1;
    if (is_sound && find_gm_operand(instruction, call, &gm_operand)) {
        decoding *kept = decodings_add(&launch->decodings, &call->key, call->arguments, call->row->parameter_count,
                                       instruction, footprint);
        kept->context_after = self->context;
        kept->gm_operand = (int8_t)gm_operand;
        kept->ends_with_barrier = self->call.ends_with_barrier;
        kept->changes = *changes;
        instruction = &kept->instruction;
    }
    pipes_issue_checked(self, instruction, footprint);
}

static void decode_and_issue(core *self, const known_call *call, bool may_be_kept)
{
    const table_row *row = call->row;
    uint64_t arguments[ISA_MAX_ARGUMENTS];
    memcpy(arguments, call->arguments, row->parameter_count * sizeof *arguments);
    if (row->gm_argument >= 0) {
        arguments[row->gm_argument] = call->gm_pointer;
    }
    uint64_t issued_before = self->issued;
    register_changes changes;
    decode(self, row->form, arguments, &changes);
    bool is_plain = self->issued == issued_before && !self->has_complained && changes.count <= MAX_CHANGED_WORDS;
    if (may_be_kept && is_plain && is_of_a_kind_to_keep(&self->current)) {
        keep_and_issue(self, call, &changes);
        return;
    }
    pipes_issue(self, &self->current);
    if (self->current.behaviour && self->current.behaviour->access) {
        run_access(self);
    }
}

G_GNUC_NO_INLINE static void issue_twin_barrier(core *self, const isa_form *form, uint32_t site)
{
    self->current = (isa_instruction){.form = form, .site = site, .kind = ISA_BARRIER_ALL, .sync.implied = true};
    pipes_issue(self, &self->current);
}

G_GNUC_NO_INLINE static uint64_t call_afresh(core *self, known_call call, bool may_be_kept)
{
    const isa_form *form = call.row->form;
    isa_call_code chosen = isa_call_code_split(call.key.code);
    uint32_t site = site_of(self, call.key.pc);
    if (form->reads_clock) {
        read_clock(self, site);
    }
    self->current.form = form;
    self->current.site = site;
    self->call.source_type = chosen.types.source;
    self->call.target_type = chosen.types.target;
    self->call.ends_with_barrier = chosen.is_sync_twin;
    if (form->cores & self->id.kind) {
        decode_and_issue(self, &call, may_be_kept);
    } else {
        skip_on_wrong_core(self, form);
    }
    if (self->call.ends_with_barrier) {
        issue_twin_barrier(self, form, site);
    }
    return self->call.returned;
}

static inline void call_again(core *self, const known_call *call, decoding *known)
{
    isa_instruction *instruction = &known->instruction;
    self->current.site = instruction->site;
    self->context = known->context_after;
    register_changes_apply(&known->changes, &self->registers);
    if (known->gm_operand >= 0) {
        isa_operand *operand = &instruction->operands[known->gm_operand];
        operand->region = call->allocation->position;
        operand->address = device_address(call->allocation, call->gm_pointer);
        operands_check_gm(self, instruction, &known->footprint);
    }
    pipes_issue_checked(self, instruction, instruction->kind == ISA_DATA ? &known->footprint : NULL);
    if (G_UNLIKELY(known->ends_with_barrier)) {
        issue_twin_barrier(self, instruction->form, instruction->site);
    }
}

uint64_t calls_make(const void *pc, uint32_t code, va_list list)
{
    core *self = leave_kernel();
    engine *launch = self->launch;
    unsigned form_number = isa_call_code_split(code).form_number;
    table_row *row = &launch->rows[form_number];
    if (G_UNLIKELY(!row->form)) {
        fill_row(launch, row, isa_form_at(form_number));
    }
    uint64_t arguments[ISA_MAX_ARGUMENTS];
    for (int i = 0; i < row->parameter_count; i++) {
        arguments[i] = va_arg(list, uint64_t);
    }
    known_call call = {{pc, self->frame_site, code, self->context}, row, .arguments = arguments};
    bool may_be_kept = row->may_be_kept && self->overfilled == ISA_GM;
    if (row->gm_argument >= 0) {
        call.gm_pointer = arguments[row->gm_argument];
        call.allocation = gm_find(launch->setup.memory, call.gm_pointer);
        arguments[row->gm_argument] %= ISA_BLOCK_BYTES;
        may_be_kept &= call.allocation && !call.allocation->freed;
    }
    decoding *known =
        may_be_kept ? decodings_find(&launch->decodings, &call.key, arguments, row->parameter_count) : NULL;
    uint64_t returned = 0;
    if (G_LIKELY(known)) {
        call_again(self, &call, known);
    } else {
        returned = call_afresh(self, call, may_be_kept);
    }
    self->in_kernel = true;
    return returned;
}

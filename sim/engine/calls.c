// A call of the instruction table becomes an instruction: decoded afresh, or as it was the last time.
#include "sim/engine/calls.h"

enum { SYSTEM_TICKS_PER_US = 50, NOMINAL_INSTRUCTION_BYTES = 4 };

static void fill_row(const engine *launch, table_row *row, const isa_form *form)
{
    *row = (table_row){form, .gm_argument = -1};
    bool gives_nothing = form->returns == ISA_VOID && !form->returned_pointer;
    row->may_be_kept = gives_nothing && !form->reads_results && !form->reads_clock && !launch->setup.hooks.drops_sync;
    for (int i = 0; form->parameters[i].kind != ISA_PARAMETER_END; i++) {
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
           isa_core_kind_name(is_cube ? ISA_AIV : ISA_AIC), isa_core_kind_name(self->id.kind));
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

typedef struct {
    call_key key;
    const table_row *row;
    bool may_be_kept;
    uint64_t gm_pointer;             // as it was given
    const gm_allocation *allocation; // that it points into
} table_call;

// False unless the one operand in GM is the call's pointer as it was given, or there is neither.
static bool find_gm_operand(const isa_instruction *instruction, const table_call *call, int *gm_operand)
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
static void keep_and_issue(core *self, const table_call *call, const register_changes *changes)
{
    engine *launch = self->launch;
    isa_instruction *instruction = &self->current;
    isa_footprint *footprint = pipes_footprint(instruction, launch->footprint);
    bool is_sound = !footprint || operands_check(self, instruction, self->issued, footprint);
    int gm_operand = -1;
    if (is_sound && find_gm_operand(instruction, call, &gm_operand)) {
        decoding *kept = decodings_add(&launch->decodings, &call->key, instruction, footprint);
        kept->context_after = self->context;
        kept->gm_operand = (int8_t)gm_operand;
        kept->ends_with_barrier = self->call.ends_with_barrier;
        kept->changes = *changes;
        instruction = &kept->instruction;
    }
    pipes_issue_checked(self, instruction, footprint);
}

static void decode_and_issue(core *self, const table_call *call)
{
    const table_row *row = call->row;
    uint64_t arguments[ISA_MAX_ARGUMENTS];
    memcpy(arguments, call->key.arguments, call->key.argument_count * sizeof *arguments);
    if (row->gm_argument >= 0) {
        arguments[row->gm_argument] = call->gm_pointer;
    }
    uint64_t issued_before = self->issued;
    register_changes changes;
    decode(self, row->form, arguments, &changes);
    bool is_plain = self->issued == issued_before && !self->has_complained && changes.count <= MAX_CHANGED_WORDS;
    if (call->may_be_kept && is_plain && is_of_a_kind_to_keep(&self->current)) {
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

static uint64_t call_afresh(core *self, const table_call *call, uint32_t code)
{
    const isa_form *form = call->row->form;
    isa_call_code chosen = isa_call_code_split(code);
    uint32_t site = site_of(self, call->key.pc);
    if (form->reads_clock) {
        read_clock(self, site);
    }
    self->current.form = form;
    self->current.site = site;
    self->call.source_type = chosen.types.source;
    self->call.target_type = chosen.types.target;
    self->call.ends_with_barrier = chosen.is_sync_twin;
    if (form->cores & self->id.kind) {
        decode_and_issue(self, call);
    } else {
        skip_on_wrong_core(self, form);
    }
    if (self->call.ends_with_barrier) {
        issue_twin_barrier(self, form, site);
    }
    return self->call.returned;
}

static inline void call_again(core *self, decoding *known)
{
    isa_instruction *instruction = &known->instruction;
    self->current.site = instruction->site;
    if (known->context_after != self->context) {
        self->context = known->context_after;
        register_changes_apply(&known->changes, &self->registers);
    }
    pipes_issue_checked(self, instruction, instruction->kind == ISA_DATA ? &known->footprint : NULL);
    if (G_UNLIKELY(known->ends_with_barrier)) {
        issue_twin_barrier(self, instruction->form, instruction->site);
    }
}

// Finds the decoding of a call that has a pointer into GM, and moves it there. NULL if there is none.
static decoding *find_moved(core *self, table_call *call, uint64_t *arguments)
{
    call->gm_pointer = arguments[call->row->gm_argument];
    call->allocation = gm_find(self->launch->setup.memory, call->gm_pointer);
    if (!call->allocation || call->allocation->freed) {
        call->may_be_kept = false;
        return NULL;
    }
    arguments[call->row->gm_argument] %= ISA_BLOCK_BYTES;
    call->key.code |= CODE_OF_CUT_POINTER;
    decoding *known = decodings_find(&self->launch->decodings, &call->key);
    if (known) {
        isa_operand *operand = &known->instruction.operands[known->gm_operand];
        operand->region = call->allocation->position;
        operand->address = device_address(call->allocation, call->gm_pointer);
        operands_check_gm(self, &known->instruction, &known->footprint);
    }
    return known;
}

// For a call that has not been made with exactly these arguments.
G_GNUC_NO_INLINE static uint64_t call_otherwise(core *self, const void *pc, uint32_t code, uint64_t *arguments,
                                                int argument_count)
{
    unsigned form_number = isa_call_code_split(code).form_number;
    table_row *row = &self->launch->rows[form_number];
    if (!row->form) {
        fill_row(self->launch, row, isa_form_at(form_number));
    }
    table_call call = {
        {pc, self->frame_site, code, self->context, arguments, argument_count}, row, .may_be_kept = row->may_be_kept};
    decoding *known = row->gm_argument >= 0 ? find_moved(self, &call, arguments) : NULL;
    if (!known) {
        return call_afresh(self, &call, code);
    }
    call_again(self, known);
    return 0;
}

uint64_t calls_make(const void *pc, uint32_t code, uint64_t *arguments, int argument_count)
{
    core *self = leave_kernel();
    call_key key = {pc, self->frame_site, code, self->context, arguments, argument_count};
    decoding *known = decodings_find(&self->launch->decodings, &key);
    uint64_t returned = 0;
    if (G_LIKELY(known)) {
        call_again(self, known);
    } else {
        returned = call_otherwise(self, pc, code, arguments, argument_count);
    }
    self->in_kernel = true;
    return returned;
}

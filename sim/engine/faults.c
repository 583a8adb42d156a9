// Wording the engine's findings.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

#include <inttypes.h>

finding_location locate(const core *self, instruction_mark mark, const char *what)
{
    return (finding_location){.site = mark.site,
                              .core = self->position,
                              .block = self->block,
                              .pipe = mark.pipe,
                              .sequence = mark.sequence,
                              .what = what};
}

finding_location locate_current(const core *self, const char *what)
{
    return locate(self, mark_of(&self->current, self->issued), what);
}

const char *instruction_name(const core *self, const isa_instruction *instruction)
{
    const char *written = written_call(self->launch->setup.sites, instruction->site, instruction->form);
    if (written) {
        return written;
    }
    return instruction->kind == ISA_SCALAR_STORE ? "a scalar store" : "a scalar load";
}

G_GNUC_PRINTF(3, 0) static void add(engine *launch, finding found, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    found.message = message;
    findings_add(launch->setup.findings, &found);
}

void report(engine *launch, finding found, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(launch, found, format, arguments);
    va_end(arguments);
}

void report_and_stop(core *self, finding found, const char *format, ...)
{
    found.severity = SEVERITY_ERROR;
    found.ends_run = true;
    va_list arguments;
    va_start(arguments, format);
    add(self->launch, found, format, arguments);
    va_end(arguments);
    launch_stop(self);
}

// A decoder knows addresses, but not the names of buffers.
static label name_misaligned_operand(const core *self)
{
    const isa_instruction *call = &self->current;
    for (const isa_operand *operand = call->operands + call->operand_count; operand-- > call->operands;) {
        const region *buffer = operand->region < 0 ? NULL : region_at(self->launch, operand->region);
        if (buffer && !buffer->unnamed &&
            operand->address % rules_of(self->launch, operand->memory)->alignment_bytes != 0) {
            return format_label("%s is given byte %" PRId64 " of %s", instruction_name(self, call),
                                (int64_t)(operand->address - buffer->address), buffer->name);
        }
    }
    return format_label("%s", instruction_name(self, call));
}

void complain(isa_call *call, isa_problem problem, bool is_error, const char *message)
{
    static const struct {
        finding_kind kind;
        const char *rule, *fix;
        const char *warning_fix; // most warnings say what to do themselves
    } problems[] = {
        [ISA_BAD_RANGE] = {FINDING_RANGE, "field",
                           .fix = "change the arguments to meet that rule; a large count can take several calls"},
        [ISA_BAD_ALIGNMENT] = {FINDING_ALIGNMENT, "operand",
                               "round the offset to the alignment, padding rows if need be",
                               "asc_copy_gm2ub_align and asc_copy_ub2gm_align move any length"},
        [ISA_BAD_OVERLAP] = {FINDING_RACE, "overlap",
                             .fix = "choose addresses and strides that keep those bytes apart"},
        [ISA_BAD_FLAG] = {FINDING_FLAG, .rule = "illegal"},
        [ISA_UNSUPPORTED] = {FINDING_UNSUPPORTED, .rule = "call"},
        [ISA_TRAPPED] = {FINDING_CRASH, .rule = "trap"},
    };
    core *self = (core *)call;
    engine *launch = self->launch;
    const char *name = instruction_name(self, &self->current);
    label what = problem == ISA_BAD_ALIGNMENT && is_error ? name_misaligned_operand(self) : format_label("%s", name);
    finding_location where = locate_current(self, what.text);
    report(launch,
           (finding){problems[problem].kind, is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                     is_error ? problems[problem].rule : "disputed",
                     .fix = is_error ? problems[problem].fix : problems[problem].warning_fix, .locations = &where,
                     .location_count = 1, .ends_run = is_error},
           "%s: %s", name, message);
    self->has_complained = true;
    launch->stopped |= is_error;
}

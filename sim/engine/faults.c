// Wording the engine's findings.
#include "sim/engine/state.h"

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

const char *instruction_name(const isa_instruction *instruction)
{
    return instruction->form                       ? instruction->form->name
           : instruction->kind == ISA_SCALAR_STORE ? "a scalar store"
                                                   : "a scalar load";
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

void complain(isa_call *call, isa_problem problem, bool is_error, const char *message)
{
    static const struct {
        finding_kind kind;
        const char *rule, *fix;
    } problems[] = {
        [ISA_BAD_RANGE] = {FINDING_RANGE, "field", "keep the value within its limits, with several calls if need be"},
        [ISA_BAD_ALIGNMENT] = {FINDING_ALIGNMENT, "operand",
                               "round the offset to the alignment, padding rows if need be"},
        [ISA_BAD_OVERLAP] = {FINDING_RACE, "overlap", "make the operands coincide exactly, or keep them apart"},
        [ISA_BAD_FLAG] = {FINDING_FLAG, "illegal", NULL},
        [ISA_UNSUPPORTED] = {FINDING_UNSUPPORTED, "call", NULL},
    };
    core *self = (core *)call;
    engine *launch = self->launch;
    finding_location where = locate_current(self, self->current.form->name);
    report(launch,
           (finding){problems[problem].kind, is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                     is_error ? problems[problem].rule : "disputed", .fix = problems[problem].fix, .locations = &where,
                     .location_count = 1, .ends_run = is_error},
           "%s: %s", where.what, message);
    launch->stopped |= is_error;
}

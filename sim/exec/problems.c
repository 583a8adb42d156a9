// Findings in a program's host code.
#include "sim/base/c_locale.h"
#include "sim/exec/state.h"
#include "sim/report/summary.h"
#include "sim/run/resources.h"

#include <string.h>

uint32_t program_site(aicsim_program *program, const void *pc)
{
    return pc ? sites_intern(program->host->sites, SITE_NONE, pc) : SITE_NONE;
}

// At once, since the program may well give up on the error that it gets.
static void add_and_show(aicsim_program *program, const finding *found)
{
    int earlier_count = findings_count(program->host->findings);
    findings_add(program->host->findings, found);
    program->has_fault |= found->severity == SEVERITY_ERROR;
    if (findings_count(program->host->findings) > earlier_count) {
        aicsim_result alone = *program->host;
        alone.findings = findings_create(alone.sites);
        findings_add(alone.findings, found);
        page out = page_begin(program->settings.columns, program->settings.colour);
        page_put_findings(&out, &alone);
        program->settings.show(out.text->str);
        g_string_free(out.text, TRUE);
        findings_destroy(alone.findings);
    }
}

aclError program_report(aicsim_program *program, aclError error, host_problem problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const finding_location places[] = {{.site = program_site(program, program->request->pc), .core = -1},
                                       {.site = problem.other_site, .core = -1, .what = problem.other_part}};
    add_and_show(program, &(finding){problem.kind, problem.is_warning ? SEVERITY_WARNING : SEVERITY_ERROR, problem.rule,
                                     message, problem.fix, places, .location_count = problem.other_part ? 2 : 1});
    if (error != ACL_SUCCESS) {
        program->last_error = error;
        g_free(program->last_message);
        program->last_message = g_steal_pointer(&message);
    }
    return error;
}

void program_report_signal(aicsim_program *program)
{
    USE_C_LOCALE;
    // A fault within a request comes of the host pointers that it was given.
    program_request place = {.pc = program->request ? program->request->pc : program->signal_pc};
    const char *who = program->request ? program->request->call : "the host code";
    program->request = &place;
    const program_buffer *buffer = allocations_find_in_gm(program, program->signal_address);
    if (program->signal_number == SIGALRM) {
        program_report(program, ACL_SUCCESS, (host_problem){FINDING_TIMEOUT, .rule = "limit"},
                       "the program passed its limit of %g s in its host code", program->settings.timeout_s);
    } else if (buffer && buffer->place == PLACE_SHARED) {
        program_report(
            program, ACL_SUCCESS,
            (host_problem){FINDING_BOUNDS, .rule = "shared", .other_site = buffer->allocated_site, "is allocated here"},
            "%s touches %s %s", who, buffer->name,
            buffer->allocation->freed ? "after it was freed" : "outside its bounds");
    } else if (buffer) {
        program_report(program, ACL_SUCCESS,
                       (host_problem){FINDING_CRASH, .rule = "device-pointer", .fix = "move the bytes with aclrtMemcpy",
                                      buffer->allocated_site, "is allocated here"},
                       "%s touches %s, which is device memory", who, buffer->name);
    } else {
        program_report(program, ACL_SUCCESS, (host_problem){FINDING_CRASH, .rule = "signal"}, "%s crashed with SIG%s",
                       who, sigabbrev_np(program->signal_number));
    }
    program->request = NULL;
}

// What compiled code finds wrong with itself: what a card lacks, and accesses outside a local variable.
#include "sim/engine/scalar_code.h"

#include <inttypes.h>

_Noreturn static void report_outside(core *self, uint32_t site, const aicsim_problem_report *found)
{
    const char *what = found->problem == AICSIM_PROBLEM_WRITE_OUTSIDE ? "a scalar store writes" : "a scalar load reads";
    finding_location where = locate(self, (instruction_mark){.site = site, .sequence = self->issued}, what);
    report_and_stop(
        self,
        (finding){FINDING_BOUNDS, .rule = "local", .fix = "check the index", .locations = &where, .location_count = 1},
        "%s bytes %" PRId64 " to %" PRId64 " of the local variable %s, which has %" PRIu64, what, found->begin_byte,
        found->end_byte - 1, found->name, found->size_bytes);
}

static char *describe(const aicsim_problem_report *found)
{
    switch (found->problem) {
    case AICSIM_PROBLEM_RECURSION:
        return g_strdup_printf("%s is called from within itself, and a kernel cannot have recursion", found->name);
    case AICSIM_PROBLEM_VIRTUAL:
        return g_strdup("a kernel cannot have virtual functions, virtual bases or typeid");
    case AICSIM_PROBLEM_HEAP:
        return g_strdup_printf("%s needs a heap, and a core has none", found->name);
    case AICSIM_PROBLEM_FILES:
        return g_strdup_printf("%s needs files, and a core has none", found->name);
    case AICSIM_PROBLEM_STACK:
        return g_strdup_printf("local variables take %" PRIu64 " bytes, and a core's stack has %d. The largest is %s",
                               found->size_bytes, AICSIM_CARD_STACK_BYTES, found->name);
    case AICSIM_PROBLEM_DOUBLE:
        return g_strdup("this arithmetic is in double, which the vendor's compiler may refuse in a kernel");
    case AICSIM_PROBLEM_LIBM:
        return g_strdup_printf("%s is of the host's maths library, which the vendor's compiler may lack in a kernel",
                               found->name);
    default:
        return g_strdup("an integer is divided by zero. A card goes on with a value that you cannot rely on");
    }
}

void restrictions_report(core *self, uint32_t site, const aicsim_problem_report *found)
{
    static const finding headings[] = {
        [AICSIM_PROBLEM_RECURSION] = {FINDING_UNSUPPORTED, SEVERITY_ERROR, "recursion", .fix = "write it as a loop"},
        [AICSIM_PROBLEM_VIRTUAL] = {FINDING_UNSUPPORTED, SEVERITY_ERROR, "virtual",
                                    .fix = "choose the class with a template"},
        [AICSIM_PROBLEM_HEAP] = {FINDING_UNSUPPORTED, SEVERITY_ERROR, "heap",
                                 .fix = "use a local variable, a buffer in UB or a workspace"},
        [AICSIM_PROBLEM_FILES] = {FINDING_UNSUPPORTED, SEVERITY_ERROR, "files", .fix = "pass the data as a tensor"},
        [AICSIM_PROBLEM_STACK] = {FINDING_CAPACITY, SEVERITY_ERROR, "stack", .fix = "keep large arrays in UB or GM"},
        [AICSIM_PROBLEM_DOUBLE] = {FINDING_UNSUPPORTED, SEVERITY_WARNING, "double",
                                   .fix = "use float, and write constants as 0.1f"},
        [AICSIM_PROBLEM_LIBM] =
            {FINDING_UNSUPPORTED, SEVERITY_WARNING, "libm",
             .fix = "use a vector call, or compute it on the host. Scalar code has sqrt, abs, min and max"},
        [AICSIM_PROBLEM_ZERO_DIVISOR] = {FINDING_RANGE, SEVERITY_WARNING, "zero-divisor",
                                         .fix = "test the divisor first"},
    };
    if (found->problem == AICSIM_PROBLEM_READ_OUTSIDE || found->problem == AICSIM_PROBLEM_WRITE_OUTSIDE) {
        report_outside(self, site, found);
    }
    finding heading = headings[found->problem];
    if (findings_repeat(self->launch->setup.findings, heading.kind, heading.rule, site, SITE_NONE)) {
        return;
    }
    finding_location where = locate(self, (instruction_mark){.site = site, .sequence = self->issued}, "is here");
    heading.locations = &where;
    heading.location_count = 1;
    g_autofree char *message = describe(found);
    report(self->launch, heading, "%s", message);
}

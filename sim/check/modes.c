#include "sim/check/modes.h"

#include "sim/check/wording.h"
#include "sim/diagnostics/dialect.h"

typedef struct {
    isa_state state;
    finding_severity severity;
    const char *name;
    const char *setter;
} setting;

// Not here: the pad value, which makes undefined bytes and is judged by where they go; and the HF32 mode, which every
// kernel may take to be off, so that the fault is with the one that leaves it on.
static const setting settings[] = {
    {ISA_STATE_MASK, SEVERITY_WARNING, "the vector mask", "asc_init or asc_set_vector_mask"},
    {ISA_STATE_MASK_MODE, SEVERITY_WARNING, "the mask mode (normal or counter)", "asc_init"},
    {ISA_STATE_ATOMIC, SEVERITY_WARNING, "the atomic mode of stores to GM", "asc_set_atomic_none"},
    {ISA_STATE_FIXPIPE_ND, SEVERITY_ERROR, "the fixpipe's ND parameters", "asc_set_l0c_copy_params"},
    {ISA_STATE_FIXPIPE_SCALE, SEVERITY_ERROR, "the fixpipe's scale", "asc_set_l0c_copy_prequant"},
    {ISA_STATE_FIXPIPE_CONFIG, SEVERITY_ERROR, "the address of the fixpipe's scales", "asc_set_l0c2gm_config"},
    {ISA_STATE_LEAKY_SLOPE, SEVERITY_ERROR, "the slope of the fixpipe's leaky ReLU", "asc_set_l0c2gm_lrelu_alpha"},
    {ISA_STATE_FMATRIX, SEVERITY_ERROR, "the shape of the feature map", "asc_set_l13d_fmatrix"},
    {ISA_STATE_DEQ_SCALE, SEVERITY_ERROR, "the dequantisation scale", "asc_set_deq_scale"},
    {ISA_STATE_COMPARE_MASK, SEVERITY_ERROR, "the compare register", "a compare or asc_set_cmp_mask"},
    {ISA_STATE_VECTOR_RESULT, SEVERITY_ERROR, "the result register of the vector unit", "the instruction that sets it"},
    {ISA_STATE_FFTS_BASE, SEVERITY_ERROR, "the base address of the cross-core flags", "asc_set_ffts_base_addr"},
};

static void report_inherited(const checker_setup *setup, unsigned unset, const memory_access *by)
{
    if (unset & ISA_STATE_MASK) {
        unset &= ~ISA_STATE_MASK_MODE;
    }
    // The entry that the vendor's compiler wraps round a C++ kernel sets this.
    if (dialect_at(setup->sites, by->site) != DIALECT_C_API) {
        unset &= ~ISA_STATE_FFTS_BASE;
    }
    for (const setting *item = settings; item < settings + G_N_ELEMENTS(settings); item++) {
        if (!(unset & item->state) ||
            findings_repeat(setup->findings, FINDING_STATE, item->name, by->site, SITE_NONE)) {
            continue;
        }
        wording_report(
            setup, (finding){.kind = FINDING_STATE, .severity = item->severity, .rule = item->name},
            (party[]){{by, NULL, "depends on it"}, {0}},
            g_strdup_printf("%s uses %s, which this kernel never set, so it gets what the previous kernel left",
                            wording_actor(setup, by), item->name),
            g_strdup_printf("call %s before %s", item->setter, wording_line(setup, by->site, by->site).text));
    }
}

static void report_clobbered(const core_modes *modes, const checker_setup *setup, const memory_access *by)
{
    if (findings_repeat(setup->findings, FINDING_STATE, "clobbered", by->site, modes->mask_by.site)) {
        return;
    }
    g_autofree char *between = wording_between(setup, modes->mask_by.site, by->site);
    wording_report(setup, (finding){.kind = FINDING_STATE, .severity = SEVERITY_WARNING, .rule = "clobbered"},
                   (party[]){{by, NULL, "uses the mask"}, {&modes->mask_by, NULL, "leaves its count there"}, {0}},
                   g_strdup_printf("%s uses a stale mask: the count form of %s at %s left its count in the mask, and "
                                   "the bits of that number now pick the lanes",
                                   wording_actor(setup, by), wording_actor(setup, &modes->mask_by),
                                   wording_line(setup, modes->mask_by.site, by->site).text),
                   g_strdup_printf("call asc_set_vector_mask %s", between));
}

void modes_issue(core_modes *modes, const checker_setup *setup, const isa_instruction *instruction,
                 const memory_access *by)
{
    unsigned unset = instruction->reads_state & ~modes->set & ~(ISA_STATE_HF32 | ISA_STATE_COPY_PAD);
    if ((instruction->reads_state & ISA_STATE_MASK) && (modes->set & ISA_STATE_MASK_CLOBBERED)) {
        unset &= ~ISA_STATE_MASK;
        report_clobbered(modes, setup, by);
    }
    if (unset != 0) {
        // One call at the start mends every store, and asc_init mends the mask too, so only the first is shown.
        if (unset & (ISA_STATE_ATOMIC | ISA_STATE_MASK_MODE)) {
            modes->set |= ISA_STATE_ATOMIC;
        }
        report_inherited(setup, unset, by);
    }
    unsigned written = instruction->writes_state;
    if (written & (ISA_STATE_MASK | ISA_STATE_MASK_CLOBBERED)) {
        modes->set &= ~ISA_STATE_MASK_CLOBBERED;
        modes->mask_by = *by;
    }
    if (written & ISA_STATE_MASK_MODE) {
        modes->mask_mode_by = *by;
    }
    if (written & ISA_STATE_ATOMIC) {
        modes->atomic_by = *by;
    }
    if (written & ISA_STATE_HF32) {
        modes->hf32_by = *by;
    }
    if (written & ISA_STATE_VECTOR_RESULT) {
        modes->result_by = *by;
    }
    if (written & ISA_STATE_COMPARE_MASK) {
        modes->compare_by = *by;
    }
    modes->set |= written;
}

void modes_read_result(const core_modes *modes, const checker_setup *setup, const viewpoint *view)
{
    const memory_access *writer = &modes->result_by;
    if (writer->form == NULL || viewpoint_follows(view, writer) ||
        findings_repeat(setup->findings, FINDING_RACE, "result", view->self.site, writer->site)) {
        return;
    }
    g_autofree char *between = wording_between(setup, writer->site, view->self.site);
    wording_report(
        setup, (finding){.kind = FINDING_RACE, .severity = SEVERITY_ERROR, .rule = "result"},
        (party[]){{&view->self, NULL, "reads the result"}, {writer, NULL, "sets it"}, {0}},
        g_strdup_printf("read after write (RAW): %s reads a result while %s on PIPE_V may still be computing it",
                        wording_actor(setup, &view->self), wording_actor(setup, writer)),
        g_strdup_printf("add a PIPE_V to PIPE_S flag %s", between));
}

// The vendor asks for a barrier between dependent instructions, but does not say that a register counts.
void modes_read_compare_register(const core_modes *modes, const checker_setup *setup, const viewpoint *view)
{
    const memory_access *writer = &modes->compare_by;
    if (writer->form == NULL || viewpoint_follows(view, writer) ||
        findings_repeat(setup->findings, FINDING_RACE, "compare-register", view->self.site, writer->site)) {
        return;
    }
    g_autofree char *between = wording_between(setup, writer->site, view->self.site);
    wording_report(setup, (finding){.kind = FINDING_RACE, .severity = SEVERITY_WARNING, .rule = "compare-register"},
                   (party[]){{&view->self, NULL, "reads the register"}, {writer, NULL, "sets it"}, {0}},
                   g_strdup_printf("read after write (RAW): %s reads the compare register while %s may still be "
                                   "setting it (whether a register needs a barrier is not documented)",
                                   wording_actor(setup, &view->self), wording_actor(setup, writer)),
                   g_strdup_printf("add a PIPE_V barrier %s: asc_sync_pipe(PIPE_V)", between));
}

static void report_left(const checker_setup *setup, finding_severity severity, const memory_access *by,
                        const char *what, const char *cure)
{
    if (by->form == NULL || findings_repeat(setup->findings, FINDING_STATE, what, by->site, SITE_NONE)) {
        return;
    }
    wording_report(setup, (finding){.kind = FINDING_STATE, .severity = severity, .rule = what},
                   (party[]){{by, NULL, "changed it last"}, {0}},
                   g_strdup_printf("%s at exit, and the next kernel on this core inherits that", what),
                   g_strdup_printf("call %s before the kernel returns", cure));
}

void modes_end_block(const core_modes *modes, const checker_setup *setup, const isa_registers *registers)
{
    // Every count form leaves the mask changed, the vendor's examples included, so that alone is no news.
    if ((registers->mask[0] & registers->mask[1]) != UINT64_MAX && !(modes->set & ISA_STATE_MASK_CLOBBERED)) {
        report_left(setup, SEVERITY_NOTE, &modes->mask_by, "the vector mask is left changed",
                    "asc_set_vector_mask(~0ULL, ~0ULL)");
    }
    if (registers->ctrl >> ISA_CTRL_COUNTER_MASK & 1) {
        report_left(setup, SEVERITY_NOTE, &modes->mask_mode_by, "the mask is left in counter mode", "asc_init");
    }
    if (registers->ctrl >> ISA_CTRL_HF32 & 1) {
        report_left(setup, SEVERITY_NOTE, &modes->hf32_by, "HF32 is left on", "asc_set_fp32_mode");
    }
    if (registers->atomic.op != ISA_ATOMIC_NONE) {
        report_left(setup, SEVERITY_WARNING, &modes->atomic_by, "stores to GM are left atomic", "asc_set_atomic_none");
    }
}

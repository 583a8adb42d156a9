#include "sim/check/races.h"

#include "sim/check/wording.h"

enum { MAX_SUSPECTS = 16384 };

// One compiler drops the barrier after a long vector instruction whose exact range the next one takes up. The vendor
// documents no such exemption.
static bool follows_long_vector(const touch *later, const memory_access *earlier, const byte_box *earlier_box)
{
    return earlier->is_long && earlier->write && later->by.strand == ISA_PIPE_V && box_equal(&later->box, earlier_box);
}

// Between two tensor calls the vendor's compiler would insert this sync, and in the C API it would not. No page says
// what it does between a tensor call and an intrinsic or a plain pointer.
static bool may_be_auto_synced(const memory_access *later, const memory_access *earlier)
{
    if (later->auto_synced == earlier->auto_synced || !access_same_program(later, earlier)) {
        return false;
    }
    const isa_form *raw = later->auto_synced ? earlier->form : later->form;
    bool within_vector_pipe = later->strand == ISA_PIPE_V && earlier->strand == ISA_PIPE_V;
    bool meets_scalar_unit = access_pipe(later) == ISA_PIPE_S || access_pipe(earlier) == ISA_PIPE_S;
    return (within_vector_pipe || meets_scalar_unit) && !(raw != NULL && g_str_has_prefix(raw->name, "asc_"));
}

static race_dispute dispute_of(const touch *later, const memory_access *earlier, const byte_box *earlier_box)
{
    if (may_be_auto_synced(&later->by, earlier)) {
        return DISPUTE_AUTO_SYNC;
    }
    return follows_long_vector(later, earlier, earlier_box) ? DISPUTE_LONG_VECTOR : DISPUTE_NONE;
}

static bool outranks(const race *offered, const race *worst)
{
    if ((offered->dispute == DISPUTE_NONE) != (worst->dispute == DISPUTE_NONE)) {
        return offered->dispute == DISPUTE_NONE;
    }
    if (offered->earlier->stamp != worst->earlier->stamp) {
        return offered->earlier->stamp > worst->earlier->stamp;
    }
    return !offered->later->by.write; // work in place is better told as a read
}

// Once an access has escaped its consumer, it races with all that waits for that consumer, or comes behind it on its
// pipe. That is no news, since one flag mends them all.
static bool follows_first_racer(const viewpoint *view, const touch *later, const memory_access *earlier)
{
    if (earlier->racer_distance == 0) {
        return false;
    }
    memory_access racer = *earlier;
    racer.sequence += earlier->racer_distance;
    racer.strand = earlier->racer_strand;
    if (racer.strand != later->by.strand) {
        return viewpoint_follows(view, &racer);
    }
    return racer.strand != earlier->strand && access_same_program(earlier, &later->by) &&
           later->by.sequence > racer.sequence;
}

void race_offer(race_set *races, const viewpoint *view, const touch *later, memory_access *earlier,
                const byte_box *earlier_box)
{
    if (follows_first_racer(view, later, earlier)) {
        return;
    }
    race offered = {later, earlier, earlier_box, dispute_of(later, earlier, earlier_box)};
    uint64_t distance = later->by.sequence - earlier->sequence;
    if (offered.dispute == DISPUTE_NONE && earlier->racer_distance == 0 && distance <= UINT16_MAX &&
        access_same_program(earlier, &later->by)) {
        earlier->racer_distance = (uint16_t)distance;
        earlier->racer_strand = later->by.strand;
    }
    race *worst = &races->worst[earlier->strand];
    unsigned strand_bit = 1U << earlier->strand;
    if (!(races->strands & strand_bit) || outranks(&offered, worst)) {
        races->strands |= strand_bit;
        *worst = offered;
    }
}

static char *fix_on_one_core(const checker_setup *setup, const memory_access *earlier, const memory_access *later,
                             const char *between)
{
    isa_pipe source = access_pipe(earlier);
    isa_pipe target = access_pipe(later);
    if (source == target) {
        return g_strdup_printf("add a %s barrier %s: asc_sync_pipe(%s)", isa_pipe_name(source), between,
                               isa_pipe_name(source));
    }
    isa_core_kind kind = setup->topology->cores[later->core].kind;
    if (!isa_flag_is_documented(setup->topology->architecture, kind, source, target)) {
        return g_strdup_printf("add asc_sync() %s: a %s core has no %s to %s flag", between, isa_core_kind_name(kind),
                               isa_pipe_name(source), isa_pipe_name(target));
    }
    return g_strdup_printf("add a %s to %s flag %s", isa_pipe_name(source), isa_pipe_name(target), between);
}

static char *race_fix(const checker_setup *setup, const memory_access *earlier, const memory_access *later)
{
    g_autofree char *between = wording_between(setup, earlier->site, later->site);
    if (access_same_program(earlier, later)) {
        return fix_on_one_core(setup, earlier, later, between);
    }
    const isa_core_id *from = &setup->topology->cores[earlier->core];
    const isa_core_id *to = &setup->topology->cores[later->core];
    if (earlier->write && later->write && from->kind == to->kind) {
        return g_strdup("give each core bytes of its own, or make both stores atomic with the same operation");
    }
    const char *family = "inter";
    if (earlier->block == later->block) {
        family = from->kind == to->kind ? "subblock" : "block";
    }
    label earlier_line = wording_line(setup, earlier->site, later->site);
    label later_line = wording_line(setup, later->site, later->site);
    const char *launch_advice = setup->topology->mixed ? "" : ", in a __mix__ kernel";
    bool needs_two_hops = earlier->block != later->block && from->kind != to->kind;
    const char *hop_advice =
        needs_two_hops ? ", with an asc_sync_block pair to cross from one kind of core to the other" : "";
    return g_strdup_printf("add asc_sync_%s_arrive on %s after %s and asc_sync_%s_wait before %s%s%s", family,
                           isa_pipe_name(access_pipe(earlier)), earlier_line.text, family, later_line.text,
                           launch_advice, hop_advice);
}

// Where an access runs, in the terms that set it apart from the other.
static char *describe_side(const checker_setup *setup, const memory_access *by, const memory_access *other)
{
    if (access_same_program(by, other)) {
        return by->form == NULL ? g_strdup(wording_actor(setup, by))
                                : g_strdup_printf("%s on %s", wording_actor(setup, by), isa_pipe_name(access_pipe(by)));
    }
    label core = core_label(&setup->topology->cores[by->core]);
    return g_strdup_printf("%s in block %u on %s", wording_actor(setup, by), by->block, core.text);
}

// The vendor's guide has every core clear a whole buffer, which does no harm as long as they store the same value.
static bool is_one_fill(site_table *sites, const memory_access *later, const memory_access *earlier)
{
    static const char *const fills[] = {"InitOutput", "InitGlobalMemory", "Fill", NULL};
    const char *call = sites_call(sites, later->site);
    return later->memory == ISA_GM && later->core != earlier->core && later->site == earlier->site && call != NULL &&
           g_strv_contains(fills, call);
}

static const char *hazard_name(const memory_access *later, const memory_access *earlier)
{
    if (!later->write) {
        return "read after write (RAW)";
    }
    return earlier->write ? "write after write (WAW)" : "write after read (WAR)";
}

static void report(const checker_setup *setup, const race *worst)
{
    static const struct {
        const char *rule, *remark;
        finding_severity severity;
    } disputes[] = {
        [DISPUTE_NONE] = {"pipes", "", SEVERITY_ERROR},
        [DISPUTE_LONG_VECTOR] = {"long-vector",
                                 " (whether 16 or more repeats over the same range need a barrier is disputed)",
                                 SEVERITY_WARNING},
        [DISPUTE_AUTO_SYNC] = {"auto-sync", " (the vendor's compiler promises this sync only between tensor calls)",
                               SEVERITY_WARNING},
        [DISPUTE_ONE_FILL] = {"cores", " (which is harmless if all cores fill in the same value)", SEVERITY_WARNING},
    };
    touch later = *worst->later;
    touch earlier = {*worst->earlier_box, *worst->earlier};
    bool one_program = access_same_program(&earlier.by, &later.by);
    if (one_program && earlier.by.sequence > later.by.sequence) {
        later = earlier;
        earlier = *worst->later;
    }
    race_dispute dispute = is_one_fill(setup->sites, &later.by, &earlier.by) ? DISPUTE_ONE_FILL : worst->dispute;
    const char *rule = one_program ? disputes[dispute].rule : "cores";
    // Between cores, which of the two this run reached first is chance.
    if (findings_repeat(setup->findings, FINDING_RACE, rule, later.by.site, earlier.by.site) ||
        (!one_program && findings_repeat(setup->findings, FINDING_RACE, rule, earlier.by.site, later.by.site))) {
        return;
    }
    byte_range shared;
    box_overlaps(&later.box, &earlier.box, &shared);
    const char *hazard = hazard_name(&later.by, &earlier.by);
    g_autofree char *later_side = describe_side(setup, &later.by, &earlier.by);
    g_autofree char *earlier_side = describe_side(setup, &earlier.by, &later.by);
    label bytes = wording_bytes(setup, &later.by, shared);
    wording_report(setup, (finding){.kind = FINDING_RACE, .severity = disputes[dispute].severity, .rule = rule},
                   (party[]){{&later.by, &later.box, NULL}, {&earlier.by, &earlier.box, NULL}, {0}},
                   g_strdup_printf("%s: %s %s %s while %s may still be %s them%s", hazard, later_side,
                                   wording_verb(&later.by), bytes.text, earlier_side,
                                   earlier.by.write ? "writing" : "reading", disputes[dispute].remark),
                   race_fix(setup, &earlier.by, &later.by));
}

// A refill that does not wait for the reader also races with the fill before. The reader did wait for that one, so the
// flag that mends the first race mends both, and advice about the second would mislead.
static bool is_mended_with_another(const race_set *races, const race *lesser)
{
    const memory_access *first = lesser->earlier;
    for (unsigned strands = races->strands; strands != 0; strands &= strands - 1) {
        const race *other = &races->worst[__builtin_ctz(strands)];
        const memory_access *second = other->earlier;
        if (second->strand != lesser->later->by.strand && first->stamp < second->stamp &&
            first->memory == second->memory && (first->write || second->write) &&
            box_overlaps(lesser->earlier_box, other->earlier_box, NULL)) {
            return true;
        }
    }
    return false;
}

static bool is_polled(const signal_table *signals, const suspect_race *suspect)
{
    byte_range shared;
    return box_overlaps(&suspect->later.box, &suspect->earlier.box, &shared) && signals_are_polled(signals, shared);
}

static bool may_be_polled(const race *found)
{
    uint64_t later_bytes = found->later->box.end - found->later->box.begin;
    uint64_t earlier_bytes = found->earlier_box->end - found->earlier_box->begin;
    return !access_same_program(&found->later->by, found->earlier) && MAX(later_bytes, earlier_bytes) <= ISA_POLL_BYTES;
}

static void report_or_keep(const checker_setup *setup, const race *found, const signal_table *signals, GArray *suspects)
{
    if (!setup->may_poll || !may_be_polled(found)) {
        report(setup, found);
        return;
    }
    suspect_race suspect = {*found->later, {*found->earlier_box, *found->earlier}};
    if (is_polled(signals, &suspect)) {
        return;
    }
    if (suspects->len < MAX_SUSPECTS) {
        g_array_append_val(suspects, suspect);
    } else {
        report(setup, found);
    }
}

void races_report(const checker_setup *setup, const race_set *races, const signal_table *signals, GArray *suspects)
{
    for (unsigned strands = races->strands; strands != 0; strands &= strands - 1) {
        const race *worst = &races->worst[__builtin_ctz(strands)];
        if (!is_mended_with_another(races, worst)) {
            report_or_keep(setup, worst, signals, suspects);
        }
    }
}

void races_report_suspects(const checker_setup *setup, const signal_table *signals, const GArray *suspects)
{
    for (guint i = 0; i < suspects->len; i++) {
        suspect_race *suspect = &g_array_index(suspects, suspect_race, i);
        if (!is_polled(signals, suspect)) {
            report(setup, &(race){&suspect->later, &suspect->earlier.by, &suspect->earlier.box, DISPUTE_NONE});
        }
    }
}

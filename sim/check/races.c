#include "sim/check/races.h"

#include "sim/check/wording.h"

// One compiler drops the barrier after a long vector instruction whose exact range the next one takes up. The vendor
// documents no such exemption.
static bool is_disputed(const touch *later, const memory_access *earlier, const byte_box *earlier_box)
{
    return earlier->is_long && earlier->write && later->by.lane == ISA_PIPE_V && box_equal(&later->box, earlier_box);
}

// Once an access has escaped its consumer, it races with all that waits for that consumer. That is no news.
static bool follows_first_racer(const viewpoint *view, const touch *later, const memory_access *earlier)
{
    memory_access racer = *earlier;
    racer.sequence += earlier->racer_distance;
    racer.lane = earlier->racer_lane;
    return earlier->racer_distance != 0 && racer.lane != later->by.lane && viewpoint_follows(view, &racer);
}

void race_offer(race_set *races, const viewpoint *view, const touch *later, memory_access *earlier,
                const byte_box *earlier_box)
{
    if (follows_first_racer(view, later, earlier)) {
        return;
    }
    bool disputed = is_disputed(later, earlier, earlier_box);
    uint64_t distance = later->by.sequence - earlier->sequence;
    if (!disputed && earlier->racer_distance == 0 && distance <= UINT16_MAX &&
        access_same_program(earlier, &later->by)) {
        earlier->racer_distance = (uint16_t)distance;
        earlier->racer_lane = later->by.lane;
    }
    race *worst = &races->worst[earlier->lane];
    // An instruction that works in place is better told as a read.
    if (!(races->lanes >> earlier->lane & 1) ||
        (disputed != worst->disputed ? worst->disputed : earlier->stamp + !later->by.write > worst->earlier->stamp)) {
        races->lanes |= 1U << earlier->lane;
        *worst = (race){.later = later, .earlier = earlier, .earlier_box = earlier_box, .disputed = disputed};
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
    bool links_m_and_mte3 = MIN(source, target) == ISA_PIPE_M && MAX(source, target) == ISA_PIPE_MTE3;
    if (setup->topology->cores[later->core].kind == ISA_AIC &&
        (MIN(source, target) == ISA_PIPE_S || links_m_and_mte3)) {
        return g_strdup_printf("add asc_sync() %s: a cube core has no %s to %s flag", between, isa_pipe_name(source),
                               isa_pipe_name(target));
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
    return g_strdup_printf("add asc_sync_%s_arrive on %s after %s and asc_sync_%s_wait before %s%s%s", family,
                           isa_pipe_name(access_pipe(earlier)), earlier_line.text, family, later_line.text,
                           setup->topology->mixed ? "" : ", in a __mix__ kernel",
                           earlier->block != later->block && from->kind != to->kind
                               ? ", with an asc_sync_block pair to cross from one kind of core to the other"
                               : "");
}

// Where an access runs, in the terms that set it apart from the other.
static char *describe_side(const checker_setup *setup, const memory_access *by, const memory_access *other)
{
    if (access_same_program(by, other)) {
        return by->form == NULL ? g_strdup(wording_actor(by))
                                : g_strdup_printf("%s on %s", wording_actor(by), isa_pipe_name(access_pipe(by)));
    }
    label core = core_label(&setup->topology->cores[by->core]);
    return g_strdup_printf("%s in block %u on %s", wording_actor(by), by->block, core.text);
}

static void report(const checker_setup *setup, const race *worst)
{
    touch later = *worst->later;
    touch earlier = {*worst->earlier_box, *worst->earlier};
    bool one_program = access_same_program(&earlier.by, &later.by);
    if (one_program && earlier.by.sequence > later.by.sequence) {
        later = earlier;
        earlier = *worst->later;
    }
    const char *rule = worst->disputed ? "long-vector" : one_program ? "pipes" : "cores";
    // Between cores, which of the two this run reached first is chance.
    if (findings_repeat(setup->findings, FINDING_RACE, rule, later.by.site, earlier.by.site) ||
        (!one_program && findings_repeat(setup->findings, FINDING_RACE, rule, earlier.by.site, later.by.site))) {
        return;
    }
    byte_range shared;
    box_overlaps(&later.box, &earlier.box, &shared);
    const char *hazard = !later.by.write    ? "read after write (RAW)"
                         : earlier.by.write ? "write after write (WAW)"
                                            : "write after read (WAR)";
    g_autofree char *later_side = describe_side(setup, &later.by, &earlier.by);
    g_autofree char *earlier_side = describe_side(setup, &earlier.by, &later.by);
    label bytes = wording_bytes(setup, &later.by, shared);
    wording_report(
        setup,
        (finding){.kind = FINDING_RACE, .severity = worst->disputed ? SEVERITY_WARNING : SEVERITY_ERROR, .rule = rule},
        (party[]){{&later.by, &later.box, NULL}, {&earlier.by, &earlier.box, NULL}, {0}},
        g_strdup_printf("%s: %s %s %s while %s may still be %s them%s", hazard, later_side, wording_verb(&later.by),
                        bytes.text, earlier_side, earlier.by.write ? "writing" : "reading",
                        worst->disputed ? " (whether 16 or more repeats over the same range need a barrier is disputed)"
                                        : ""),
        race_fix(setup, &earlier.by, &later.by));
}

// A refill that does not wait for the reader also races with the fill before. The reader did wait for that one, so the
// flag that mends the first race mends both, and advice about the second would mislead.
static bool is_mended_with_another(const race_set *races, const race *lesser)
{
    const memory_access *first = lesser->earlier;
    for (unsigned lanes = races->lanes; lanes != 0; lanes &= lanes - 1) {
        const race *other = &races->worst[__builtin_ctz(lanes)];
        const memory_access *second = other->earlier;
        if (second->lane != lesser->later->by.lane && first->stamp < second->stamp && first->memory == second->memory &&
            (first->write || second->write) && box_overlaps(lesser->earlier_box, other->earlier_box, NULL)) {
            return true;
        }
    }
    return false;
}

void races_report(const checker_setup *setup, const race_set *races)
{
    for (unsigned lanes = races->lanes; lanes != 0; lanes &= lanes - 1) {
        const race *worst = &races->worst[__builtin_ctz(lanes)];
        if (!is_mended_with_another(races, worst)) {
            report(setup, worst);
        }
    }
}

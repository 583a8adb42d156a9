#include "sim/check/lists.h"

#include "sim/check/wording.h"

static list_walk *walk_of(core_lists *lists, const touch *load)
{
    list_walk *walk = lists->walks;
    while (walk < lists->walks + LIST_WALKS && walk->site != load->by.site) {
        walk++;
    }
    if (walk == lists->walks + LIST_WALKS) {
        walk = &lists->walks[lists->oldest++ % LIST_WALKS];
    }
    if (walk->site != load->by.site || walk->region != load->by.region || load->box.begin <= walk->last_address) {
        *walk = (list_walk){load->by.site, load->by.region, .first_sequence = load->by.sequence};
    }
    walk->last_address = load->box.begin;
    return walk;
}

static void report(const checker_setup *setup, const touch *load, const race *found)
{
    const memory_access *writer = found->earlier;
    if (findings_repeat(setup->findings, FINDING_RACE, "list", load->by.site, writer->site)) {
        return;
    }
    const char *actor = wording_actor(setup, writer);
    wording_report(
        setup, (finding){.kind = FINDING_RACE, .severity = SEVERITY_ERROR, .rule = "list"},
        (party[]){{writer, found->earlier_box, NULL}, {&load->by, &load->box, NULL}, {0}},
        g_strdup_printf("what %s writes overlaps a list that the scalar code is still reading: it has yet to read %s",
                        actor, wording_bytes(setup, &load->by, (byte_range){load->box.begin, load->box.end}).text),
        g_strdup_printf(
            "keep the list in a buffer that %s does not write. A %s to PIPE_S flag is right only if the scalar "
            "code is meant to read the new bytes",
            actor, isa_pipe_name(access_pipe(writer))));
}

void lists_load(core_lists *lists, const checker_setup *setup, const touch *load, race_set *races)
{
    const list_walk *walk = walk_of(lists, load);
    for (unsigned strands = races->strands; strands != 0; strands &= strands - 1) {
        unsigned strand = __builtin_ctz(strands);
        const race *found = &races->worst[strand];
        if (found->dispute == DISPUTE_NONE && found->earlier->sequence > walk->first_sequence) {
            report(setup, load, found);
            races->strands &= ~(1U << strand);
        }
    }
}

#include "sim/check/outputs.h"

#include <inttypes.h>

typedef struct {
    byte_range first;
    uint64_t size_bytes;
} tally;

// Places the finding at the store next to the hole, which is usually the one that fell short.
static void report_unwritten(const checker_setup *setup, const gm_history *history, int tensor, tally holes)
{
    const region *output = &setup->regions->items[tensor];
    touch neighbour;
    bool has_neighbour = gm_history_last_write(history, tensor, holes.first.begin - 1, &neighbour) ||
                         gm_history_last_write(history, tensor, holes.first.end, &neighbour);
    uint64_t element_bytes = MAX(output->element_bytes, 1);
    wording_report(
        setup, (finding){.kind = FINDING_UNINITIALIZED, .severity = SEVERITY_ERROR, .rule = output->name},
        (party[]){{has_neighbour ? &neighbour.by : NULL, &neighbour.box, "writes next to the first gap,"}, {0}},
        g_strdup_printf("%" PRIu64 " of the %" PRIu64 " bytes of the output %s are never written; the first gap is %s, "
                        "from element %" PRIu64 " on",
                        holes.size_bytes, output->size_bytes, output->name,
                        wording_bytes(setup, &(memory_access){.region = tensor}, holes.first).text,
                        (holes.first.begin - output->address) / element_bytes),
        g_strdup("cover the last tile and the last block; a plain copy moves whole 32-byte blocks, and "
                 "asc_copy_ub2gm_align any length. If the gap is meant, give the output a \"fill\""));
}

void output_check(const checker_setup *setup, int tensor, const shadow *bytes, const origin_table *origins,
                  const gm_history *history)
{
    const region *output = &setup->regions->items[tensor];
    tally tallies[TAG_UNWRITTEN + 1] = {0};
    byte_range rest = {output->address, output->address + output->size_bytes};
    byte_range run;
    for (uint8_t tag; (tag = shadow_next_run(bytes, rest, &run)) != TAG_DEFINED; rest.begin = run.end) {
        if (tallies[tag].size_bytes == 0) {
            tallies[tag].first = run;
        }
        tallies[tag].size_bytes += run.end - run.begin;
    }
    for (int tag = 1; tag < TAG_UNWRITTEN; tag++) {
        touch store;
        if (tallies[tag].size_bytes > 0 && gm_history_last_write(history, tensor, tallies[tag].first.begin, &store)) {
            origins_report(origins, setup, tag, "output", &store,
                           g_strdup_printf("%" PRIu64 " undefined bytes reach the output %s, first %s",
                                           tallies[tag].size_bytes, output->name,
                                           wording_bytes(setup, &store.by, tallies[tag].first).text));
        }
    }
    if (tallies[TAG_UNWRITTEN].size_bytes > 0) {
        report_unwritten(setup, history, tensor, tallies[TAG_UNWRITTEN]);
    }
}

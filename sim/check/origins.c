#include "sim/check/origins.h"

enum { TAG_UNTRACED = TAG_UNWRITTEN - 1 };

uint8_t origins_find(const origin_table *origins, uint32_t site, bool is_made)
{
    for (int tag = 1; tag <= origins->count; tag++) {
        const origin *known = &origins->items[tag];
        if (known->source.by.site == site && known->is_made == is_made && !known->is_used) {
            return tag;
        }
    }
    return origins->count + 1 == TAG_UNTRACED ? TAG_UNTRACED : TAG_DEFINED;
}

uint8_t origins_add(origin_table *origins, const touch *source, bool is_made)
{
    origins->items[++origins->count] = (origin){.source = *source, .is_made = is_made};
    return origins->count;
}

uint8_t origins_use(origin_table *origins, uint8_t tag, const memory_access *user)
{
    if (tag == TAG_UNTRACED || origins->items[tag].is_used || origins->items[tag].source.by.site == user->site) {
        return tag;
    }
    for (int used = tag + 1; used <= origins->count; used++) {
        if (origins->items[used].used_from == tag && origins->items[used].user.site == user->site) {
            return used;
        }
    }
    // Half of the tags are kept for origins, which matter more.
    if (origins->count >= TAG_UNTRACED / 2) {
        return tag;
    }
    origin *used = &origins->items[++origins->count];
    *used = origins->items[tag];
    used->is_used = true;
    used->user = *user;
    used->used_from = tag;
    return origins->count;
}

static const char *cure_for_made(const memory_access *maker)
{
    if (access_pipe(maker) == ISA_PIPE_M) {
        return "an mmad defines only m rows and n columns of L0C: copy out no more than those";
    }
    return "each row is filled up to a multiple of 32 bytes: step over the filler with strides or a mask, or give it a "
           "value with a right pad and asc_set_copy_pad_val";
}

static bool is_past_tensor(const checker_setup *setup, const touch *read)
{
    const region *buffers = setup->regions->items;
    return read->by.memory == ISA_GM &&
           read->box.begin >= buffers[read->by.region].address + buffers[read->by.region].size_bytes;
}

void origins_report(const origin_table *origins, const checker_setup *setup, uint8_t tag, const char *rule,
                    const touch *where, char *lead)
{
    finding heading = {.kind = FINDING_UNINITIALIZED, .severity = SEVERITY_ERROR, .rule = rule};
    party parties[4] = {{&where->by, &where->box, NULL}};
    if (tag >= TAG_UNTRACED) {
        wording_report(setup, heading, parties,
                       g_strconcat(lead, tag == TAG_UNWRITTEN ? ", which nothing wrote" : "", NULL),
                       g_strdup("write the bytes before they are used"));
        g_free(lead);
        return;
    }
    const origin *from = &origins->items[tag];
    const memory_access *by = &from->source.by;
    label line = wording_line(setup, by->site, where->by.site);
    label bytes = wording_bytes(setup, by, (byte_range){from->source.box.begin, from->source.box.end});
    parties[1] = (party){by, &from->source.box, from->is_made ? "leaves padding in" : NULL};
    parties[2] = (party){from->is_used ? &from->user : NULL, NULL, "computes with them"};
    if (from->is_flat_row) {
        const memory_access *mmad = from->is_used ? &from->user : by;
        wording_report(
            setup, heading, parties,
            g_strdup_printf("%s; with m = 1, %s at %s reads A as k consecutive elements and not as fractals, "
                            "so it takes in %s, which nothing had written",
                            lead, wording_actor(setup, mmad), wording_line(setup, mmad->site, where->by.site).text,
                            bytes.text),
            g_strdup("pass m = 2 and copy out only the first row, or load A into L0A as one flat row"));
    } else if (from->is_made) {
        wording_report(setup, heading, parties,
                       g_strdup_printf("%s; they come from the filler or padding that %s adds to %s at %s", lead,
                                       wording_actor(setup, by), wording_buffer(setup, by), line.text),
                       g_strdup(cure_for_made(by)));
    } else if (is_past_tensor(setup, &from->source)) {
        wording_report(setup, heading, parties,
                       g_strdup_printf("%s; they come from %s, past its end, which %s read at %s", lead, bytes.text,
                                       wording_actor(setup, by), line.text),
                       g_strdup("leave those bytes out of the count, or overwrite them after the copy"));
    } else {
        wording_report(setup, heading, parties,
                       g_strdup_printf("%s; they come from %s, which nothing had written when %s %s them at %s", lead,
                                       bytes.text, wording_actor(setup, by), by->write ? "atomically updated" : "read",
                                       line.text),
                       g_strdup_printf("write or clear those bytes of %s before %s, or leave them out of the count",
                                       wording_buffer(setup, by), line.text));
    }
    g_free(lead);
}

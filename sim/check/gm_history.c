#include "sim/check/gm_history.h"

#include "sim/check/crowds.h"
#include "sim/check/gm_entries.h"
#include "sim/check/wording.h"

typedef struct {
    gm_history *history;
    const viewpoint *view;
    const touch *access;
    race_set *races;
} inquiry;

static bool is_store_by_copy(const memory_access *by)
{
    return by->write && by->strand != STRAND_ISSUE;
}

static void note_shared_block(const inquiry *asked, const gm_entry *item)
{
    const checker_setup *setup = asked->history->setup;
    const touch *access = asked->access;
    const memory_access *other = item->accesses;
    while (access_same_program(other, &access->by) || viewpoint_knows(asked->view, other)) {
        if (++other == item->accesses + item->count) {
            return;
        }
    }
    uint64_t block;
    if (!box_shares_block(&access->box, &item->place.box, &block) ||
        findings_repeat(setup->findings, FINDING_COHERENCE, "shared-block", access->by.site, other->site) ||
        findings_repeat(setup->findings, FINDING_COHERENCE, "shared-block", other->site, access->by.site)) {
        return;
    }
    wording_report(setup, (finding){.kind = FINDING_COHERENCE, .severity = SEVERITY_NOTE, .rule = "shared-block"},
                   (party[]){{&access->by, &access->box, NULL}, {other, &item->place.box, NULL}, {0}},
                   g_strdup_printf("unordered copies from two cores write different parts of one 32-byte block, %s; "
                                   "wrong results have been put down to this, but the cause is unconfirmed",
                                   wording_bytes(setup, other, (byte_range){block, block + ISA_BLOCK_BYTES}).text),
                   g_strdup("split the work between cores at multiples of 32 bytes"));
}

static void mark_covered(gm_history *history, gm_entry *item)
{
    if (!item->is_covered) {
        item->is_covered = true;
        g_ptr_array_add(history->covered, item);
    }
}

static void judge_entry(const inquiry *asked, gm_entry *item)
{
    const touch *access = asked->access;
    if (!box_overlaps(&access->box, &item->place.box, NULL)) {
        if (is_store_by_copy(&access->by) && is_store_by_copy(item->accesses)) {
            note_shared_block(asked, item);
        }
        return;
    }
    bool follows_all = true;
    for (memory_access *earlier = item->accesses; earlier < item->accesses + item->count; earlier++) {
        if (!viewpoint_follows(asked->view, earlier)) {
            follows_all = false;
            race_offer(asked->races, asked->view, access, earlier, &item->place.box);
        }
    }
    // Whatever would race with such an entry races with this write too.
    if (follows_all && access->by.write && access->by.atomic.op == ISA_ATOMIC_NONE &&
        box_covers(&access->box, &item->place.box)) {
        mark_covered(asked->history, item);
    }
}

// Returns how many of the entries stay.
static guint thin_crowd(gm_history *history, const GPtrArray *found)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(crowd_member));
    for (guint i = 0; i < found->len; i++) {
        const gm_entry *item = found->pdata[i];
        for (uint32_t slot = 0; slot < item->count; slot++) {
            g_array_append_vals(members, &(crowd_member){&item->place.box, &item->accesses[slot], .owner = i}, 1);
        }
    }
    crowd_mark_hidden((crowd_member *)members->data, members->len);
    g_autofree uint32_t *hidden_counts = g_new0(uint32_t, found->len);
    guint staying = found->len;
    for (guint i = 0; i < members->len; i++) {
        const crowd_member *member = &g_array_index(members, crowd_member, i);
        gm_entry *item = found->pdata[member->owner];
        if (member->is_hidden && ++hidden_counts[member->owner] == item->count) {
            mark_covered(history, item);
            staying--;
        }
    }
    return staying;
}

static void judge_entries(const inquiry *asked, tensor_history *tensor, const GPtrArray *found)
{
    guint staying = 0;
    for (guint i = 0; i < found->len; i++) {
        gm_entry *item = found->pdata[i];
        judge_entry(asked, item);
        if (!item->is_covered) {
            staying++;
        }
    }
    if (staying > tensor->crowd_size) {
        staying = thin_crowd(asked->history, found);
        tensor->crowd_size = MAX(LEAST_CROWD_SIZE, 2 * staying);
    }
}

void gm_history_check(gm_history *history, const viewpoint *view, const touch *access, race_set *races)
{
    tensor_history *tensor = &history->tensors[access->by.region];
    if (tensor->writes == NULL) {
        if (!access->by.write) {
            return;
        }
        gm_start_indexing(tensor, access->by.atomic);
    }
    inquiry asked = {history, view, access, races};
    if (access->by.write) {
        judge_entries(&asked, tensor, gm_find_reads(history, tensor, &access->box));
    }
    bool may_share_block = is_store_by_copy(&access->by) && !box_is_whole_blocks(&access->box);
    uint64_t margin_bytes = may_share_block ? ISA_BLOCK_BYTES - 1 : 0;
    judge_entries(&asked, tensor, gm_find_writes(history, tensor, &access->box, margin_bytes, access->by.atomic));
}

void gm_history_visit_writes(const gm_history *history, int tensor, byte_range bytes, gm_write_visitor visit,
                             void *context)
{
    byte_box box = box_of_range(bytes.begin, bytes.end);
    const GPtrArray *found = gm_find_writes(history, &history->tensors[tensor], &box, 0, (isa_atomic_mode){0});
    for (guint i = 0; i < found->len; i++) {
        const gm_entry *item = found->pdata[i];
        for (uint32_t slot = 0; slot < item->count; slot++) {
            visit(&item->accesses[slot], &item->place.box, context);
        }
    }
}

typedef struct {
    byte_box byte;
    touch *last;
    bool found;
} last_write_search;

static void keep_latest(const memory_access *by, const byte_box *box, void *context)
{
    last_write_search *search = context;
    if ((!search->found || by->stamp > search->last->by.stamp) && box_overlaps(box, &search->byte, NULL)) {
        *search->last = (touch){*box, *by};
        search->found = true;
    }
}

bool gm_history_last_write(const gm_history *history, int tensor, uint64_t address, touch *last)
{
    last_write_search search = {.byte = box_of_range(address, address + 1), .last = last};
    gm_history_visit_writes(history, tensor, (byte_range){address, address + 1}, keep_latest, &search);
    return search.found;
}

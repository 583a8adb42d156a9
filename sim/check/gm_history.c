#include "sim/check/gm_history.h"

#include "sim/check/interval_tree.h"
#include "sim/check/wording.h"

// One box, as one lane of any core reads it, writes it or updates it atomically.
typedef struct entry {
    interval_node node;
    byte_box box;
    uint32_t use;
    uint32_t count;
    memory_access *accesses; // the latest of each program
    memory_access only;      // their storage while there is one
    struct entry **run;      // its place among the scalar runs, or NULL
    bool is_covered;
} entry;

typedef struct {
    GHashTable *entries;
    bool is_indexed;
    interval_tree reads, writes;
} tensor_history;

enum { SCALAR_RUNS = 8 };

struct gm_history {
    const checker_setup *setup;
    tensor_history *tensors;
    int tensor_count;
    uint32_t max_accesses;
    entry *(*scalar_runs)[SCALAR_RUNS]; // for each core, the stretches that its scalar loops are walking
    GPtrArray *covered;                 // by the writes of the current instruction
};

static guint hash_entry(gconstpointer pointer)
{
    return box_hash(&((const entry *)pointer)->box);
}

static gboolean same_entry(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const entry *left = left_pointer;
    const entry *right = right_pointer;
    return left->use == right->use && box_equal(&left->box, &right->box);
}

static void entry_destroy(gpointer pointer)
{
    entry *doomed = pointer;
    if (doomed->accesses != &doomed->only) {
        g_free(doomed->accesses);
    }
    g_free(doomed);
}

static bool orders_blocks(const checker_setup *setup)
{
    return setup->topology->mixed || setup->may_poll ||
           setup->topology->blocks <= (uint32_t)setup->topology->core_count;
}

gm_history *gm_history_create(const checker_setup *setup)
{
    gm_history *history = g_new(gm_history, 1);
    // A later access may be ordered after a program on each core, and is then unordered with one of the other two.
    *history = (gm_history){.setup = setup,
                            .tensors = g_new0(tensor_history, setup->regions->tensor_count),
                            .tensor_count = setup->regions->tensor_count,
                            .max_accesses = 2 + (orders_blocks(setup) ? setup->topology->core_count : 0),
                            .scalar_runs = g_malloc0_n(setup->topology->core_count, sizeof *history->scalar_runs),
                            .covered = g_ptr_array_new()};
    for (int tensor = 0; tensor < history->tensor_count; tensor++) {
        history->tensors[tensor].entries = g_hash_table_new_full(hash_entry, same_entry, entry_destroy, NULL);
    }
    return history;
}

void gm_history_destroy(gm_history *history)
{
    for (int tensor = 0; tensor < history->tensor_count; tensor++) {
        g_hash_table_unref(history->tensors[tensor].entries);
    }
    g_ptr_array_unref(history->covered);
    g_free(history->scalar_runs);
    g_free(history->tensors);
    g_free(history);
}

static interval_tree *tree_of(tensor_history *tensor, const entry *item)
{
    return item->accesses[0].write ? &tensor->writes : &tensor->reads;
}

static void index_entry(tensor_history *tensor, entry *item)
{
    item->node.begin = item->box.begin;
    item->node.end = item->box.end;
    interval_insert(tree_of(tensor, item), &item->node);
}

static void index_reads(tensor_history *tensor)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, tensor->entries);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);) {
        index_entry(tensor, item);
    }
    tensor->is_indexed = true;
}

static void link_entry(tensor_history *tensor, entry *item)
{
    g_hash_table_add(tensor->entries, item);
    if (tensor->is_indexed) {
        index_entry(tensor, item);
    }
}

static void unlink_entry(gm_history *history, entry *item)
{
    tensor_history *tensor = &history->tensors[item->accesses[0].region];
    g_hash_table_steal(tensor->entries, item);
    if (tensor->is_indexed) {
        interval_remove(tree_of(tensor, item), &item->node);
    }
    if (item->run != NULL) {
        *item->run = NULL;
        item->run = NULL;
    }
}

typedef struct {
    gm_history *history;
    const viewpoint *view;
    const touch *access;
    race_set *races;
} inquiry;

static bool commute(const memory_access *left, const memory_access *right)
{
    return left->atomic.op != ISA_ATOMIC_NONE && left->atomic.op == right->atomic.op &&
           left->atomic.type == right->atomic.type;
}

static void note_shared_block(const inquiry *asked, const entry *item)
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
    if (!box_shares_block(&access->box, &item->box, &block) ||
        findings_repeat(setup->findings, FINDING_COHERENCE, "shared-block", access->by.site, other->site) ||
        findings_repeat(setup->findings, FINDING_COHERENCE, "shared-block", other->site, access->by.site)) {
        return;
    }
    wording_report(setup, (finding){.kind = FINDING_COHERENCE, .severity = SEVERITY_NOTE, .rule = "shared-block"},
                   (party[]){{&access->by, &access->box, NULL}, {other, &item->box, NULL}, {0}},
                   g_strdup_printf("unordered copies from two cores write different parts of one 32-byte block, %s; "
                                   "wrong results have been put down to this, but the cause is unconfirmed",
                                   wording_bytes(setup, other, (byte_range){block, block + ISA_BLOCK_BYTES}).text),
                   g_strdup("split the work between cores at multiples of 32 bytes"));
}

static void judge_entry(interval_node *node, void *context)
{
    const inquiry *asked = context;
    const touch *access = asked->access;
    entry *item = (entry *)node;
    const memory_access *first = item->accesses;
    if (box_is_in_other_columns(&access->box, &item->box) || commute(&access->by, first)) {
        return;
    }
    if (!box_overlaps(&access->box, &item->box, NULL)) {
        if (access->by.write && first->write && access->by.lane != LANE_ISSUE && first->lane != LANE_ISSUE) {
            note_shared_block(asked, item);
        }
        return;
    }
    bool follows_all = true;
    for (memory_access *earlier = item->accesses; earlier < item->accesses + item->count; earlier++) {
        if (!viewpoint_follows(asked->view, earlier)) {
            follows_all = false;
            race_offer(asked->races, asked->view, access, earlier, &item->box);
        }
    }
    // Whatever would race with such an entry races with this write too.
    if (follows_all && access->by.write && access->by.atomic.op == ISA_ATOMIC_NONE && !item->is_covered &&
        box_covers(&access->box, &item->box)) {
        item->is_covered = true;
        g_ptr_array_add(asked->history->covered, item);
    }
}

void gm_history_check(gm_history *history, const viewpoint *view, const touch *access, race_set *races)
{
    tensor_history *tensor = &history->tensors[access->by.region];
    inquiry asked = {history, view, access, races};
    byte_range reach = {access->box.begin, access->box.end};
    if (access->by.write) {
        if (!tensor->is_indexed) {
            index_reads(tensor);
        }
        interval_visit(&tensor->reads, reach.begin, reach.end, judge_entry, &asked);
        reach.begin -= reach.begin % ISA_BLOCK_BYTES;
        reach.end += -reach.end % ISA_BLOCK_BYTES;
    }
    interval_visit(&tensor->writes, reach.begin, reach.end, judge_entry, &asked);
}

static void record(const gm_history *history, entry *item, const memory_access *by)
{
    uint32_t slot = 0;
    while (slot < item->count && !access_same_program(&item->accesses[slot], by)) {
        slot++;
    }
    if (slot == history->max_accesses) {
        slot--;
    } else if (slot == item->count) {
        item->accesses = g_renew(memory_access, slot == 1 ? NULL : item->accesses, ++item->count);
        item->accesses[0] = slot == 1 ? item->only : item->accesses[0];
    }
    item->accesses[slot] = *by;
}

// A loop's next element joins the entry of its earlier ones, unless a sync tells them apart.
static bool extends_run(const entry *run, const viewpoint *view, const touch *access)
{
    return run != NULL && run->count == 1 && run->only.site == access->by.site &&
           run->only.region == access->by.region && run->only.write == access->by.write &&
           run->only.sequence >= view->last_sync && access->box.begin <= run->box.end &&
           run->box.begin <= access->box.end;
}

void gm_history_add(gm_history *history, const viewpoint *view, const touch *access)
{
    while (history->covered->len > 0) {
        entry *covered = g_ptr_array_remove_index_fast(history->covered, history->covered->len - 1);
        unlink_entry(history, covered);
        entry_destroy(covered);
    }
    const memory_access *by = &access->by;
    tensor_history *tensor = &history->tensors[by->region];
    entry key;
    key.box = access->box;
    key.use = by->lane | by->write << 8 | by->atomic.op << 16 | by->atomic.type << 24;
    entry **run = by->lane == LANE_ISSUE ? &history->scalar_runs[by->core][by->site % SCALAR_RUNS] : NULL;
    if (run != NULL && extends_run(*run, view, access)) {
        entry *shorter = *run;
        key.box = box_of_range(MIN(key.box.begin, shorter->box.begin), MAX(key.box.end, shorter->box.end));
        unlink_entry(history, shorter);
        entry_destroy(shorter);
    }
    entry *item = g_hash_table_lookup(tensor->entries, &key);
    if (item != NULL) {
        record(history, item, by);
        return;
    }
    item = g_new(entry, 1);
    *item = (entry){.box = key.box, .use = key.use, .count = 1, .accesses = &item->only, .only = *by, .run = run};
    link_entry(tensor, item);
    if (run != NULL) {
        if (*run != NULL) {
            (*run)->run = NULL;
        }
        *run = item;
    }
}

typedef struct {
    gm_write_visitor visit;
    void *context;
} write_walk;

static void visit_entry(interval_node *node, void *context)
{
    const write_walk *walk = context;
    const entry *item = (const entry *)node;
    for (uint32_t i = 0; i < item->count; i++) {
        walk->visit(&item->accesses[i], &item->box, walk->context);
    }
}

void gm_history_visit_writes(const gm_history *history, int tensor, byte_range bytes, gm_write_visitor visit,
                             void *context)
{
    interval_visit(&history->tensors[tensor].writes, bytes.begin, bytes.end, visit_entry,
                   &(write_walk){visit, context});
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

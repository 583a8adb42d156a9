#include "sim/check/gm_history.h"

#include "sim/check/box_index.h"
#include "sim/check/crowds.h"
#include "sim/check/wording.h"

// One box, as one strand of any core reads it, writes it or updates it atomically.
typedef struct entry {
    indexed_box place; // first, since an index finds this
    uint32_t use;      // see access_use
    uint32_t count;
    memory_access *accesses; // the latest of each program
    memory_access only;      // their storage while there is one
    struct entry **run;      // its place among the scalar runs, or NULL
    bool is_covered;         // by newer accesses, so it is about to be removed
} entry;

// Each atomic mode has an index of its own, so that an update need not look at those that it commutes with.
typedef struct write_index {
    isa_atomic_mode atomic;
    box_index boxes;
    struct write_index *next;
} write_index;

typedef struct {
    GHashTable *entries;
    box_index reads;     // empty until there are writes
    write_index *writes; // a list
    guint crowd_size;    // a search that finds more entries than this thins them out
} tensor_history;

enum { SCALAR_RUNS = 8, LEAST_CROWD_SIZE = 32 };

struct gm_history {
    const checker_setup *setup;
    tensor_history *tensors;
    int tensor_count;
    uint32_t max_accesses;
    uint64_t entry_count;
    entry *(*scalar_runs)[SCALAR_RUNS]; // for each core, the stretches that its scalar loops are walking
    GPtrArray *found;                   // by the latest search
    GPtrArray *covered;                 // as the current instruction has shown
};

static guint hash_entry(gconstpointer pointer)
{
    return box_hash(&((const entry *)pointer)->place.box);
}

static gboolean same_entry(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const entry *left = left_pointer;
    const entry *right = right_pointer;
    return left->use == right->use && box_equal(&left->place.box, &right->place.box);
}

static void entry_destroy(gpointer pointer)
{
    entry *doomed = pointer;
    indexed_box_finish(&doomed->place);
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
                            .found = g_ptr_array_new(),
                            .covered = g_ptr_array_new()};
    for (int tensor = 0; tensor < history->tensor_count; tensor++) {
        history->tensors[tensor].entries = g_hash_table_new_full(hash_entry, same_entry, entry_destroy, NULL);
        history->tensors[tensor].crowd_size = LEAST_CROWD_SIZE;
    }
    return history;
}

void gm_history_destroy(gm_history *history)
{
    for (int tensor = 0; tensor < history->tensor_count; tensor++) {
        g_hash_table_unref(history->tensors[tensor].entries);
        for (write_index *writes = history->tensors[tensor].writes, *next; writes != NULL; writes = next) {
            next = writes->next;
            g_free(writes);
        }
    }
    g_ptr_array_unref(history->found);
    g_ptr_array_unref(history->covered);
    g_free(history->scalar_runs);
    g_free(history->tensors);
    g_free(history);
}

static bool same_mode(isa_atomic_mode left, isa_atomic_mode right)
{
    return left.op == right.op && left.type == right.type;
}

static box_index *index_of_writes(tensor_history *tensor, isa_atomic_mode atomic)
{
    write_index **link = &tensor->writes;
    while (*link != NULL && !same_mode((*link)->atomic, atomic)) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = g_new0(write_index, 1);
        (*link)->atomic = atomic;
    }
    return &(*link)->boxes;
}

// Until now the tensor has only been read.
static void start_indexing(tensor_history *tensor, isa_atomic_mode atomic)
{
    index_of_writes(tensor, atomic);
    GHashTableIter each;
    g_hash_table_iter_init(&each, tensor->entries);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);) {
        box_index_add(&tensor->reads, item);
    }
}

static void link_entry(tensor_history *tensor, entry *item)
{
    g_hash_table_add(tensor->entries, item);
    if (item->only.write) {
        box_index_add(index_of_writes(tensor, item->only.atomic), &item->place);
    } else if (tensor->writes != NULL) {
        box_index_add(&tensor->reads, &item->place);
    }
}

static void remove_entry(gm_history *history, entry *item)
{
    box_index_remove(&item->place);
    if (item->run != NULL) {
        *item->run = NULL;
    }
    g_hash_table_remove(history->tensors[item->accesses[0].region].entries, item);
}

// The reads that may share a byte with the box, in order of address. Valid until the next search.
static const GPtrArray *find_reads(const gm_history *history, const tensor_history *tensor, const byte_box *box)
{
    g_ptr_array_set_size(history->found, 0);
    box_index_find(&tensor->reads, box, 0, history->found);
    box_index_sort(history->found);
    return history->found;
}

// The same for the writes within a margin of it, but for the atomic updates that commute with `atomic`.
static const GPtrArray *find_writes(const gm_history *history, const tensor_history *tensor, const byte_box *box,
                                    uint64_t margin_bytes, isa_atomic_mode atomic)
{
    g_ptr_array_set_size(history->found, 0);
    for (const write_index *writes = tensor->writes; writes != NULL; writes = writes->next) {
        if (atomic.op == ISA_ATOMIC_NONE || !same_mode(atomic, writes->atomic)) {
            box_index_find(&writes->boxes, box, margin_bytes, history->found);
        }
    }
    box_index_sort(history->found);
    return history->found;
}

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

static void mark_covered(gm_history *history, entry *item)
{
    if (!item->is_covered) {
        item->is_covered = true;
        g_ptr_array_add(history->covered, item);
    }
}

static void judge_entry(const inquiry *asked, entry *item)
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
        const entry *item = found->pdata[i];
        for (uint32_t slot = 0; slot < item->count; slot++) {
            g_array_append_vals(members, &(crowd_member){&item->place.box, &item->accesses[slot], .owner = i}, 1);
        }
    }
    crowd_mark_hidden((crowd_member *)members->data, members->len);
    g_autofree uint32_t *hidden_counts = g_new0(uint32_t, found->len);
    guint staying = found->len;
    for (guint i = 0; i < members->len; i++) {
        const crowd_member *member = &g_array_index(members, crowd_member, i);
        entry *item = found->pdata[member->owner];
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
        entry *item = found->pdata[i];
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
        start_indexing(tensor, access->by.atomic);
    }
    inquiry asked = {history, view, access, races};
    if (access->by.write) {
        judge_entries(&asked, tensor, find_reads(history, tensor, &access->box));
    }
    bool may_share_block = is_store_by_copy(&access->by) && !box_is_whole_blocks(&access->box);
    uint64_t margin_bytes = may_share_block ? ISA_BLOCK_BYTES - 1 : 0;
    judge_entries(&asked, tensor, find_writes(history, tensor, &access->box, margin_bytes, access->by.atomic));
}

static void add_access(entry *item)
{
    if (item->count == 1) {
        item->accesses = g_new(memory_access, 2);
        item->accesses[0] = item->only;
    } else if ((item->count & (item->count - 1)) == 0) {
        item->accesses = g_renew(memory_access, item->accesses, 2 * (size_t)item->count);
    }
    item->count++;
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
        add_access(item);
    }
    item->accesses[slot] = *by;
}

// A loop's next element joins the entry of its earlier ones, unless a sync tells them apart.
static bool extends_run(const entry *run, const viewpoint *view, const touch *access)
{
    return run != NULL && run->count == 1 && run->only.site == access->by.site &&
           run->only.region == access->by.region && run->only.write == access->by.write &&
           run->only.sequence >= view->last_sync && access->box.begin <= run->place.box.end &&
           run->place.box.begin <= access->box.end;
}

void gm_history_add(gm_history *history, const viewpoint *view, const touch *access)
{
    while (history->covered->len > 0) {
        remove_entry(history, g_ptr_array_remove_index_fast(history->covered, history->covered->len - 1));
    }
    const memory_access *by = &access->by;
    tensor_history *tensor = &history->tensors[by->region];
    entry key;
    key.place.box = access->box;
    key.use = access_use(by);
    entry **run = by->strand == STRAND_ISSUE ? &history->scalar_runs[by->core][by->site % SCALAR_RUNS] : NULL;
    if (run != NULL && extends_run(*run, view, access)) {
        entry *shorter = *run;
        key.place.box = box_of_range(MIN(key.place.box.begin, shorter->place.box.begin),
                                     MAX(key.place.box.end, shorter->place.box.end));
        remove_entry(history, shorter);
    }
    entry *item = g_hash_table_lookup(tensor->entries, &key);
    if (item != NULL) {
        record(history, item, by);
        return;
    }
    item = g_new(entry, 1);
    *item = (entry){.place = {.box = key.place.box, .serial = history->entry_count++},
                    .use = key.use,
                    .count = 1,
                    .accesses = &item->only,
                    .only = *by,
                    .run = run};
    link_entry(tensor, item);
    if (run != NULL) {
        if (*run != NULL) {
            (*run)->run = NULL;
        }
        *run = item;
    }
}

void gm_history_visit_writes(const gm_history *history, int tensor, byte_range bytes, gm_write_visitor visit,
                             void *context)
{
    byte_box box = box_of_range(bytes.begin, bytes.end);
    const GPtrArray *found = find_writes(history, &history->tensors[tensor], &box, 0, (isa_atomic_mode){0});
    for (guint i = 0; i < found->len; i++) {
        const entry *item = found->pdata[i];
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

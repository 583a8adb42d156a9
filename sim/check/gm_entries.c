#include "sim/check/gm_entries.h"

static guint hash_entry(gconstpointer pointer)
{
    return box_hash(&((const gm_entry *)pointer)->place.box);
}

static gboolean same_entry(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const gm_entry *left = left_pointer;
    const gm_entry *right = right_pointer;
    return left->use == right->use && box_equal(&left->place.box, &right->place.box);
}

static void entry_destroy(gpointer pointer)
{
    gm_entry *doomed = pointer;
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
        history->tensors[tensor].trails = g_new0(read_trail, setup->topology->core_count);
        history->tensors[tensor].crowd_size = LEAST_CROWD_SIZE;
    }
    return history;
}

void gm_history_destroy(gm_history *history)
{
    for (int tensor = 0; tensor < history->tensor_count; tensor++) {
        g_hash_table_unref(history->tensors[tensor].entries);
        g_free(history->tensors[tensor].trails);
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

void gm_start_indexing(tensor_history *tensor, isa_atomic_mode atomic)
{
    index_of_writes(tensor, atomic);
    GHashTableIter each;
    g_hash_table_iter_init(&each, tensor->entries);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);) {
        box_index_add(&tensor->reads, item);
    }
}

static void link_entry(tensor_history *tensor, gm_entry *item)
{
    g_hash_table_add(tensor->entries, item);
    if (item->only.write) {
        box_index_add(index_of_writes(tensor, item->only.atomic), &item->place);
    } else if (tensor->writes != NULL) {
        box_index_add(&tensor->reads, &item->place);
    }
}

static void remove_entry(gm_history *history, gm_entry *item)
{
    box_index_remove(&item->place);
    if (item->run != NULL) {
        *item->run = NULL;
    }
    g_hash_table_remove(history->tensors[item->accesses[0].region].entries, item);
}

const GPtrArray *gm_find_reads(const gm_history *history, const tensor_history *tensor, const byte_box *box)
{
    g_ptr_array_set_size(history->found, 0);
    box_index_find(&tensor->reads, box, 0, history->found);
    box_index_sort(history->found);
    return history->found;
}

const GPtrArray *gm_find_writes(const gm_history *history, const tensor_history *tensor, const byte_box *box,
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

static void add_access(gm_entry *item)
{
    if (item->count == 1) {
        item->accesses = g_new(memory_access, 2);
        item->accesses[0] = item->only;
    } else if ((item->count & (item->count - 1)) == 0) {
        item->accesses = g_renew(memory_access, item->accesses, 2 * (size_t)item->count);
    }
    item->count++;
}

// Returns the slot that it took.
static uint32_t record(const gm_history *history, gm_entry *item, const memory_access *by)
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
    return slot;
}

// A loop's next element joins the entry of its earlier ones, unless a sync tells them apart.
static bool extends_run(const gm_entry *run, const viewpoint *view, const touch *access)
{
    return run != NULL && run->count == 1 && run->only.site == access->by.site &&
           run->only.region == access->by.region && run->only.write == access->by.write &&
           run->only.sequence >= view->last_sync && access->box.begin <= run->place.box.end &&
           run->place.box.begin <= access->box.end;
}

static gm_entry *find_entry(const tensor_history *tensor, const byte_box *box, const memory_access *by)
{
    gm_entry key;
    key.place.box = *box;
    key.use = access_use(by);
    return g_hash_table_lookup(tensor->entries, &key);
}

static gm_entry *create_entry(gm_history *history, const byte_box *box, const memory_access *by)
{
    gm_entry *item = g_new(gm_entry, 1);
    *item = (gm_entry){.place = {.box = *box, .serial = history->entry_count++},
                       .use = access_use(by),
                       .count = 1,
                       .accesses = &item->only,
                       .only = *by};
    link_entry(&history->tensors[by->region], item);
    return item;
}

static void add_scalar_access(gm_history *history, const viewpoint *view, const touch *access)
{
    const memory_access *by = &access->by;
    gm_entry **run = &history->scalar_runs[by->core][by->site % SCALAR_RUNS];
    byte_box box = access->box;
    if (extends_run(*run, view, access)) {
        box = box_of_range(MIN(box.begin, (*run)->place.box.begin), MAX(box.end, (*run)->place.box.end));
        remove_entry(history, *run);
    }
    gm_entry *item = find_entry(&history->tensors[by->region], &box, by);
    if (item != NULL) {
        record(history, item, by);
        return;
    }
    if (*run != NULL) {
        (*run)->run = NULL;
    }
    *run = create_entry(history, &box, by);
    (*run)->run = run;
}

// Returns its entry, and stores its slot there.
static gm_entry *add_copy(gm_history *history, const touch *access, uint32_t *slot)
{
    gm_entry *item = find_entry(&history->tensors[access->by.region], &access->box, &access->by);
    if (item == NULL) {
        *slot = 0;
        return create_entry(history, &access->box, &access->by);
    }
    *slot = record(history, item, &access->by);
    return item;
}

static void add_along_trail(gm_history *history, read_trail *trail, const touch *access)
{
    gm_entry *item = trail->last != NULL ? trail->last->successor : NULL;
    if (item == NULL || item->use != access_use(&access->by) || !box_equal(&item->place.box, &access->box)) {
        item = add_copy(history, access, &trail->slot);
        if (trail->last != NULL) {
            trail->last->successor = item;
        }
    } else if (trail->slot < item->count && access_same_program(&item->accesses[trail->slot], &access->by)) {
        item->accesses[trail->slot] = access->by;
    } else {
        trail->slot = record(history, item, &access->by);
    }
    trail->last = item;
    const gm_entry *next = item->successor;
    if (next != NULL && next->successor != NULL) {
        __builtin_prefetch(&next->accesses[MIN(trail->slot, next->count - 1)]);
        __builtin_prefetch(&next->successor->place.box);
        __builtin_prefetch(&next->successor->successor);
    }
}

void gm_history_add(gm_history *history, const viewpoint *view, const touch *access)
{
    while (history->covered->len > 0) {
        remove_entry(history, g_ptr_array_remove_index_fast(history->covered, history->covered->len - 1));
    }
    tensor_history *tensor = &history->tensors[access->by.region];
    if (access->by.strand == STRAND_ISSUE) {
        add_scalar_access(history, view, access);
    } else if (tensor->writes == NULL) {
        add_along_trail(history, &tensor->trails[access->by.core], access);
    } else {
        uint32_t slot;
        add_copy(history, access, &slot);
    }
}

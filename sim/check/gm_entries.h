// How a gm_history keeps and finds its accesses. gm_history.c judges them.
#pragma once

#include "sim/check/box_index.h"
#include "sim/check/gm_history.h"

// One box, as one strand of any core reads it, writes it or updates it atomically.
typedef struct gm_entry {
    indexed_box place; // first, since an index finds this
    uint32_t use;      // see access_use
    uint32_t count;
    memory_access *accesses;    // the latest of each program
    struct gm_entry *successor; // see read_trail
    memory_access only;         // the storage of `accesses` while there is one
    struct gm_entry **run;      // its place among the scalar runs, or NULL
    bool is_covered;            // by newer accesses, so it is about to be removed
} gm_entry;

// Each atomic mode has an index of its own, so that an update need not look at those that it commutes with.
typedef struct write_index {
    isa_atomic_mode atomic;
    box_index boxes;
    struct write_index *next;
} write_index;

// Cores go through an input in the same order again and again. So an entry remembers the one that was read after it,
// which saves a look-up and can be fetched early. This holds only copies from a tensor without writes, whose entries
// are never removed.
typedef struct {
    gm_entry *last;
    uint32_t slot; // of the core's access in it
} read_trail;

typedef struct {
    GHashTable *entries;
    read_trail *trails;  // of each core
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
    gm_entry *(*scalar_runs)[SCALAR_RUNS]; // for each core, the stretches that its scalar loops are walking
    GPtrArray *found;                      // by the latest search
    GPtrArray *covered;                    // as the current instruction has shown
};

// At the first write to a tensor.
void gm_start_indexing(tensor_history *tensor, isa_atomic_mode atomic);
// The reads that may share a byte with the box, in order of address. Valid until the next search.
const GPtrArray *gm_find_reads(const gm_history *history, const tensor_history *tensor, const byte_box *box);
// The same for the writes within a margin of it, but for the atomic updates that commute with `atomic`.
const GPtrArray *gm_find_writes(const gm_history *history, const tensor_history *tensor, const byte_box *box,
                                uint64_t margin_bytes, isa_atomic_mode atomic);

#include "sim/calibrate/tape.h"

#include "sim/timing/clock.h"

enum { MAX_CORE_INSTRUCTIONS = 5000, BATCH_INSTRUCTIONS = 256 };

// Loops repeat an instruction but for its address in GM, so records are shared and that address is kept aside.
typedef struct {
    isa_instruction instruction;
    int gm_operand;          // -1: none
    isa_footprint footprint; // allocated only as far as its last box
} tape_record;

typedef struct {
    const tape_record *record;
    uint64_t gm_address;
} tape_entry;

struct tape {
    instruction_tap tap;
    GHashTable *records; // a set of GBytes
    GPtrArray *streams;  // for each core, a GArray of tape_entry
    tape_record scratch;
    isa_topology topology;
    region_table regions;
    bool warm, is_cut;
    bool fills_l2; // before each replay
};

typedef struct {
    const tape *recorded;
    launch_clock *clock;
    guint *positions;
    bool only_transfers;
} playback;

static void begin_launch(void *context, int core_count)
{
    tape *recorded = context;
    g_ptr_array_set_size(recorded->streams, 0);
    for (int i = 0; i < core_count; i++) {
        g_ptr_array_add(recorded->streams, g_array_new(false, false, sizeof(tape_entry)));
    }
}

// Copies what the clock reads, field by field, so that equal records have equal bytes. Returns their size.
static size_t fill_record(tape_record *record, const isa_instruction *instruction, const isa_footprint *footprint)
{
    int box_count = footprint ? footprint->box_count : 0;
    size_t size_bytes = offsetof(tape_record, footprint.boxes) + box_count * sizeof(isa_box);
    memset(record, 0, size_bytes);
    memcpy(&record->instruction, instruction, offsetof(isa_instruction, operands));
    record->gm_operand = -1;
    for (int i = 0; i < instruction->operand_count; i++) {
        const isa_operand *from = &instruction->operands[i];
        isa_operand *to = &record->instruction.operands[i];
        bool is_kept_aside = from->memory == ISA_GM && record->gm_operand < 0;
        record->gm_operand = is_kept_aside ? i : record->gm_operand;
        to->address = is_kept_aside ? 0 : from->address;
        to->region = from->region;
        to->memory = from->memory;
        to->reads = from->reads;
        to->writes = from->writes;
        to->blocks_per_repeat = from->blocks_per_repeat;
        to->block_stride = from->block_stride;
        to->repeat_stride = from->repeat_stride;
    }
    record->footprint.box_count = box_count;
    for (int i = 0; i < box_count; i++) {
        memcpy(&record->footprint.boxes[i], &footprint->boxes[i], offsetof(isa_box, write) + sizeof(bool));
    }
    return size_bytes;
}

static guint hash_record(const void *key)
{
    size_t size_bytes = 0;
    const uint64_t *words = g_bytes_get_data((GBytes *)key, &size_bytes);
    uint64_t hash = 0;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++) {
        hash = hash * 33 + words[i];
    }
    return (guint)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static void issue(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint)
{
    tape *recorded = context;
    GArray *stream = recorded->streams->pdata[core];
    if (stream->len == MAX_CORE_INSTRUCTIONS) {
        recorded->is_cut = true;
        return;
    }
    size_t size_bytes = fill_record(&recorded->scratch, instruction, footprint);
    g_autoptr(GBytes) wanted = g_bytes_new_static(&recorded->scratch, size_bytes);
    GBytes *known = g_hash_table_lookup(recorded->records, wanted);
    if (!known) {
        known = g_bytes_new(&recorded->scratch, size_bytes);
        g_hash_table_add(recorded->records, known);
    }
    int gm_operand = recorded->scratch.gm_operand;
    tape_entry entry = {g_bytes_get_data(known, NULL), gm_operand >= 0 ? instruction->operands[gm_operand].address : 0};
    g_array_append_val(stream, entry);
}

tape *tape_create(void)
{
    tape *recorded = g_new0(tape, 1);
    recorded->tap = (instruction_tap){begin_launch, issue, recorded};
    recorded->records = g_hash_table_new_full(hash_record, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    recorded->streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return recorded;
}

void tape_destroy(tape *recorded)
{
    if (recorded) {
        g_hash_table_unref(recorded->records);
        g_ptr_array_unref(recorded->streams);
        g_free((void *)recorded->topology.cores);
        g_free(recorded->regions.items);
        g_free(recorded);
    }
}

const instruction_tap *tape_tap(tape *recorded)
{
    return &recorded->tap;
}

static double fetched_share(const timing_totals *totals)
{
    double fetched_bytes = 0, read_bytes = 1;
    for (const core_totals *core = totals->cores; core < totals->cores + totals->core_count; core++) {
        fetched_bytes += (double)core->l2_read_miss_bytes;
        read_bytes += (double)(core->l2_read_hit_bytes + core->l2_read_miss_bytes);
    }
    return fetched_bytes / read_bytes;
}

// The start of a run misses L2 more often than the rest, so a full L2 may be more like the whole.
static bool is_like_a_warm_start(const tape *recorded, const aicsim_result *result, const aicsim_platform *platform)
{
    timing_totals *cold = tape_replay(recorded, platform);
    bool is_like = fetched_share(result->totals) < fetched_share(cold) / 2;
    timing_totals_destroy(cold);
    return is_like;
}

void tape_finish(tape *recorded, const aicsim_result *result, const aicsim_platform *platform)
{
    int tensors = result->regions.tensor_count;
    recorded->topology = result->topology;
    recorded->topology.cores = g_memdup2(result->topology.cores, result->topology.core_count * sizeof(isa_core_id));
    recorded->regions = (region_table){g_memdup2(result->regions.items, tensors * sizeof(region)), tensors, tensors};
    recorded->warm = result->warm_l2;
    recorded->fills_l2 = recorded->is_cut ? is_like_a_warm_start(recorded, result, platform) : recorded->warm;
}

const isa_topology *tape_topology(const tape *recorded)
{
    return &recorded->topology;
}

static clock_feed_status feed(void *context, int core)
{
    playback *play = context;
    const GArray *stream = play->recorded->streams->pdata[core];
    guint *position = &play->positions[core];
    for (int pushed = 0; *position < stream->len && pushed < BATCH_INSTRUCTIONS; ++*position) {
        const tape_entry *entry = &g_array_index(stream, tape_entry, *position);
        const tape_record *record = entry->record;
        if (play->only_transfers && record->gm_operand < 0) {
            continue;
        }
        pushed++;
        if (record->gm_operand < 0) {
            clock_push(play->clock, core, &record->instruction, &record->footprint);
            continue;
        }
        isa_instruction placed = record->instruction;
        placed.operands[record->gm_operand].address = entry->gm_address;
        clock_push(play->clock, core, &placed, &record->footprint);
    }
    return *position < stream->len ? FEED_MORE : FEED_DONE;
}

static timing_totals *launch(const tape *recorded, timing_model *model, bool only_transfers)
{
    g_autofree guint *positions = g_new0(guint, recorded->streams->len);
    playback play = {recorded, NULL, positions, only_transfers};
    play.clock = clock_create(&(clock_setup){.model = model,
                                             .topology = &recorded->topology,
                                             .regions = &recorded->regions,
                                             .warm = recorded->warm,
                                             .feed = feed,
                                             .feed_context = &play});
    clock_run(play.clock);
    timing_totals *totals = clock_take_totals(play.clock);
    clock_destroy(play.clock);
    return totals;
}

timing_totals *tape_replay(const tape *recorded, const aicsim_platform *platform)
{
    timing_model *model = timing_model_create(platform, NULL);
    if (model && recorded->fills_l2) {
        timing_totals_destroy(launch(recorded, model, true));
    }
    timing_totals *totals = model ? launch(recorded, model, false) : NULL;
    timing_model_destroy(model);
    return totals;
}

#include "tests/check/mutants.h"

#include "aicsim/platform.h"
#include "sim/report/result.h"
#include "sim/run/options.h"

#include <criterion/criterion.h>
#include <string.h>

// One notify, wait or barrier in the source, with the calls that lead to it.
typedef struct sync_call {
    char *place;
    struct sync_call *leader;
} sync_call;

typedef struct {
    GPtrArray *calls;
    GHashTable *by_name;
    GHashTable *by_site;   // of the current run, whose sites have numbers of their own
    GHashTable *unmatched; // for each flag of each core, a queue of its sets or of its waits
    sync_call *cross_calls[ISA_CROSS_CORE_IDS];
    const sync_call *dropped; // a leader, or NULL while watching
} mutation;

typedef struct {
    GQueue calls;
    isa_kind kind;
} open_flag;

static void destroy_call(gpointer call)
{
    g_free(((sync_call *)call)->place);
    g_free(call);
}

static void destroy_flag(gpointer flag)
{
    g_queue_clear(&((open_flag *)flag)->calls);
    g_free(flag);
}

static char *spell_place(site_table *sites, uint32_t site)
{
    GString *place = g_string_new(NULL);
    int count = 0;
    const source_frame *frames = sites_frames(sites, site, &count);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(place, "%s:%d ", frames[i].file, frames[i].line);
    }
    return g_string_free(place, false);
}

static sync_call *find_call(mutation *state, site_table *sites, const isa_instruction *instruction)
{
    const isa_sync *sync = &instruction->sync;
    unsigned role =
        sync->implied ? 0 : instruction->kind << 12 | instruction->pipe << 8 | sync->source << 4 | sync->target;
    gpointer key = GSIZE_TO_POINTER((size_t)instruction->site << 16 | role);
    sync_call *call = g_hash_table_lookup(state->by_site, key);
    if (call) {
        return call;
    }
    g_autofree char *place = spell_place(sites, instruction->site);
    g_autofree char *name = g_strdup_printf("%s%u", place, role);
    if (!(call = g_hash_table_lookup(state->by_name, name))) {
        call = g_new(sync_call, 1);
        *call = (sync_call){g_steal_pointer(&place), call};
        g_ptr_array_add(state->calls, call);
        g_hash_table_insert(state->by_name, g_steal_pointer(&name), call);
    }
    g_hash_table_insert(state->by_site, key, call);
    return call;
}

static void join(const mutation *state, const sync_call *kept, const sync_call *other)
{
    const sync_call *absorbed = other->leader;
    for (guint i = 0; absorbed != kept->leader && i < state->calls->len; i++) {
        sync_call *call = state->calls->pdata[i];
        call->leader = call->leader == absorbed ? kept->leader : call->leader;
    }
}

static void match_flag(mutation *state, int core, const isa_instruction *instruction, sync_call *call)
{
    const isa_sync *sync = &instruction->sync;
    gpointer key = GINT_TO_POINTER(core << 12 | sync->source << 8 | sync->target << 4 | sync->id);
    open_flag *flag = g_hash_table_lookup(state->unmatched, key);
    if (!flag) {
        g_hash_table_insert(state->unmatched, key, flag = g_new0(open_flag, 1));
    }
    if (flag->calls.length > 0 && flag->kind != instruction->kind) {
        join(state, g_queue_pop_head(&flag->calls), call);
    } else {
        flag->kind = instruction->kind;
        g_queue_push_tail(&flag->calls, call);
    }
}

static bool drops(void *context, site_table *sites, int core, const isa_instruction *instruction)
{
    mutation *state = context;
    bool is_flag = instruction->kind == ISA_SET_FLAG || instruction->kind == ISA_WAIT_FLAG;
    bool is_cross = instruction->kind == ISA_CROSS_ARRIVE || instruction->kind == ISA_CROSS_WAIT;
    if (!is_flag && !is_cross && instruction->kind != ISA_BARRIER && instruction->kind != ISA_BARRIER_ALL) {
        return false;
    }
    sync_call *call = find_call(state, sites, instruction);
    if (state->dropped) {
        return call->leader == state->dropped;
    }
    if (is_flag) {
        match_flag(state, core, instruction, call);
    } else if (is_cross) {
        // The bundled kernels give each hand-off an id of its own.
        sync_call **first = &state->cross_calls[instruction->sync.id];
        *first = *first ? *first : call;
        join(state, *first, call);
    }
    return false;
}

static aicsim_result *run_mutant(const char *name, const char *const *settings, mutation *state)
{
    g_autofree char *error = NULL;
    aicsim_case *definition = open_case(name, settings, &error);
    aicsim_platform *platform = error ? NULL : aicsim_platform_open(NULL, &error);
    cr_assert_null(error, "%s", error);
    g_hash_table_remove_all(state->by_site);
    aicsim_options options = {.flags = AICSIM_TIMING_ONLY, .mutator = &(sync_mutator){drops, state}};
    aicsim_result *result = aicsim_run(definition, platform, &options);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);
    cr_assert_neq(result->status, AICSIM_INVALID, "%s", result->message);
    return result;
}

// Notes count too, since all that a barrier at the end does is to keep a store from being in flight.
static uint64_t count_complaints(const aicsim_result *result)
{
    uint64_t count = 0;
    for (int i = 0; i < findings_count(result->findings); i++) {
        const finding *found = findings_at(result->findings, i);
        count += found->kind == FINDING_NEEDLESS_SYNC ? 0 : found->count;
    }
    return count;
}

static bool is_noted_as_needless(const aicsim_result *original, const sync_call *call)
{
    for (int i = 0; i < findings_count(original->findings); i++) {
        const finding *found = findings_at(original->findings, i);
        for (int j = 0; found->kind == FINDING_NEEDLESS_SYNC && j < found->location_count; j++) {
            g_autofree char *place = spell_place(original->sites, found->locations[j].site);
            if (strcmp(place, call->place) == 0) {
                return true;
            }
        }
    }
    return false;
}

mutant_count drop_each_sync(const char *name, const char *const *settings)
{
    mutation state = {.calls = g_ptr_array_new_with_free_func(destroy_call),
                      .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .by_site = g_hash_table_new(NULL, NULL),
                      .unmatched = g_hash_table_new_full(NULL, NULL, NULL, destroy_flag)};
    g_autoptr(aicsim_result) original = run_mutant(name, settings, &state);
    g_autoptr(cJSON) report = report_of(original);
    assert_clean(report);
    mutant_count count = {0};
    for (guint i = 0; i < state.calls->len; i++) {
        state.dropped = state.calls->pdata[i];
        if (state.dropped->leader != state.dropped) {
            continue;
        }
        g_autoptr(aicsim_result) mutant = run_mutant(name, settings, &state);
        bool is_reported = count_complaints(mutant) > count_complaints(original);
        cr_expect_neq(is_reported, is_noted_as_needless(original, state.dropped), "%s: %s%s", name,
                      state.dropped->place, is_reported ? "was called needless, but is not" : "is not missed");
        count.failed += mutant->status == AICSIM_FAULT;
        count.reported += is_reported && mutant->status != AICSIM_FAULT;
        count.needless += !is_reported;
    }
    g_hash_table_unref(state.unmatched);
    g_hash_table_unref(state.by_site);
    g_hash_table_unref(state.by_name);
    g_ptr_array_unref(state.calls);
    return count;
}

#include "sim/check/syncs.h"

#include "sim/check/wording.h"

void syncs_init(sync_table *table, const checker_setup *setup)
{
    *table = (sync_table){.setup = setup, .all = g_ptr_array_new_with_free_func(g_free)};
}

void syncs_finish(sync_table *table)
{
    g_ptr_array_unref(table->all);
    g_free(table->by_site);
}

// Whether the sync is one step of a larger call of the tensor API, such as DeQue or ReduceSum.
static bool is_inside_tensor_call(site_table *sites, uint32_t site)
{
    static const char *const bare_syncs[] = {"SetFlag",          "WaitFlag",          "PipeBarrier",
                                             "CrossCoreSetFlag", "CrossCoreWaitFlag", NULL};
    const char *call = sites_call(sites, site);
    return sites_in_tensor_api(sites, site) && (call == NULL || !g_strv_contains(bare_syncs, call));
}

source_sync *syncs_look_up(sync_table *table, const isa_instruction *instruction, const memory_access *use)
{
    uint32_t site = instruction->site;
    if (site >= table->site_count) {
        uint32_t count = 2 * site + 16;
        table->by_site = g_renew(source_sync *, table->by_site, count);
        memset(table->by_site + table->site_count, 0, (count - table->site_count) * sizeof(source_sync *));
        table->site_count = count;
    }
    uint32_t canonical = sites_canonical(table->setup->sites, site);
    for (guint i = 0; i < table->all->len; i++) {
        source_sync *sync = table->all->pdata[i];
        if (sites_canonical(table->setup->sites, sync->first_use.site) == canonical &&
            sync_matches(sync, instruction)) {
            return table->by_site[site] = sync;
        }
    }
    source_sync *sync = g_new(source_sync, 1);
    *sync = (source_sync){.leader = sync, .kind = instruction->kind, .operands = instruction->sync, .first_use = *use};
    sync->needed = is_inside_tensor_call(table->setup->sites, site);
    sync->in_high_level_call = sites_in_high_level_call(table->setup->sites, site);
    g_ptr_array_add(table->all, sync);
    return table->by_site[site] = sync;
}

void syncs_merge(sync_table *table, source_sync *left, source_sync *right)
{
    source_sync *kept = left->leader;
    source_sync *absorbed = right->leader;
    if (kept == absorbed) {
        return;
    }
    // The older leader stays, because the clocks name it.
    if (absorbed->first_use.stamp < kept->first_use.stamp) {
        kept = right->leader;
        absorbed = left->leader;
    }
    kept->needed |= absorbed->needed;
    for (guint i = 0; i < table->all->len; i++) {
        source_sync *sync = table->all->pdata[i];
        if (sync->leader == absorbed) {
            sync->leader = kept;
        }
    }
}

static bool is_sync_twin(const source_sync *sync)
{
    return sync->operands.implied && sync->kind == ISA_BARRIER_ALL;
}

static char *describe(const source_sync *sync)
{
    if (sync->operands.implied) {
        return g_strdup_printf(is_sync_twin(sync) ? "barrier at the end of %s_sync" : "%s", sync->first_use.form->name);
    }
    switch (sync->kind) {
    case ISA_BARRIER:
        return g_strdup_printf("%s barrier", isa_pipe_name(access_pipe(&sync->first_use)));
    case ISA_BARRIER_ALL:
        return g_strdup("barrier on all pipes");
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
        return g_strdup_printf("%s to %s flag", isa_pipe_name(sync->operands.source),
                               isa_pipe_name(sync->operands.target));
    default:
        return g_strdup("cross-core flag");
    }
}

// The line that the kernel's author would delete, or NULL if the sync is a part of something larger in kernels/lib.
static const source_frame *removable_frame(const sync_table *table, const source_sync *sync)
{
    static const char *const bare_flags[] = {"tpipe_set_flag", "tpipe_wait_flag", "tpipe_order", NULL};
    int count = 0;
    const source_frame *frames = sites_frames(table->setup->sites, sync->first_use.site, &count);
    for (int depth = 0; depth < count; depth++) {
        if (!frames[depth].in_library) {
            const char *called = depth > 0 ? frames[depth - 1].function : NULL;
            return depth == 0 || (called != NULL && g_strv_contains(bare_flags, called)) ? &frames[depth] : NULL;
        }
    }
    return NULL;
}

static bool is_needed_by_another_caller(const sync_table *table, const source_sync *sync)
{
    const source_frame *frame = removable_frame(table, sync);
    for (guint i = 0; frame != NULL && i < table->all->len; i++) {
        const source_sync *other = table->all->pdata[i];
        const source_frame *other_frame = removable_frame(table, other);
        if (other->leader->needed && other_frame != NULL && other_frame->line == frame->line &&
            other->kind == sync->kind && g_str_equal(other_frame->path, frame->path)) {
            return true;
        }
    }
    return false;
}

// Removing only some of a flag's calls would hang the kernel. Empty if they are all on one line.
static char *list_lines(const sync_table *table, const GArray *locations)
{
    const finding_location *places = (const finding_location *)locations->data;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < locations->len; i++) {
        label line = wording_line(table->setup, places[i].site, places[0].site);
        if (!g_ptr_array_find_with_equal_func(lines, line.text, g_str_equal, NULL)) {
            g_ptr_array_add(lines, g_strdup(line.text));
        }
    }
    if (lines->len < 2) {
        return g_strdup("");
    }
    g_autofree char *last = g_ptr_array_steal_index(lines, lines->len - 1);
    g_ptr_array_add(lines, NULL);
    g_autofree char *others = g_strjoinv(", ", (char **)lines->pdata);
    return g_strdup_printf("; remove all of its calls or none: %s and %s", others, last);
}

static void note(const sync_table *table, const source_sync *leader)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(finding_location));
    bool in_library = true;
    for (guint i = 0; i < table->all->len; i++) {
        const source_sync *sync = table->all->pdata[i];
        if (sync->leader == leader) {
            finding_location location = wording_place(&sync->first_use);
            location.what = wording_actor(table->setup, &sync->first_use);
            g_array_append_val(locations, location);
            in_library &= removable_frame(table, sync) == NULL;
        }
    }
    bool is_barrier = leader->kind == ISA_BARRIER || leader->kind == ISA_BARRIER_ALL;
    bool is_unmatched = !is_barrier && !leader->operands.implied && locations->len == 1;
    bool is_dump = is_sync_twin(leader) && !leader->first_use.form->has_sync_twin;
    if (is_unmatched || is_dump || (in_library && !table->setup->notes_library_sync)) {
        return;
    }
    g_autofree char *name = describe(leader);
    g_autofree char *lines = list_lines(table, locations);
    g_autofree char *message =
        g_strdup_printf("this %s ordered nothing that would be unordered without it%s", name, lines);
    g_autofree char *fix =
        g_strdup_printf("%s%s, unless another shape needs it; of two that repeat each other, remove only one",
                        is_sync_twin(leader) ? "drop the _sync" : "remove it",
                        is_needed_by_another_caller(table, leader) ? " for this caller alone" : "");
    findings_add(table->setup->findings, &(finding){.kind = FINDING_NEEDLESS_SYNC,
                                                    .severity = SEVERITY_NOTE,
                                                    .rule = name,
                                                    .message = message,
                                                    .fix = fix,
                                                    .locations = (const finding_location *)locations->data,
                                                    .location_count = (int)locations->len});
}

void syncs_note_needless(const sync_table *table)
{
    // The kernel may need the sync once its errors are mended.
    if (findings_count_of(table->setup->findings, SEVERITY_ERROR) > 0) {
        return;
    }
    for (guint i = 0; i < table->all->len; i++) {
        const source_sync *sync = table->all->pdata[i];
        if (sync->leader == sync && !sync->needed) {
            note(table, sync);
        }
    }
}

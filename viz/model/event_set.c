#include "viz/model/event_set.h"

#include <string.h>

static event_set *empty_set(const stored_run *run)
{
    return g_malloc0(sizeof(event_set) + (run->info->event_count / 64 + 1) * sizeof(uint64_t));
}

static void add_event(event_set *set, uint32_t event)
{
    set->words[event / 64] |= UINT64_C(1) << event % 64;
    set->count++;
}

typedef bool (*call_test)(const stored_run *run, uint32_t event, const aicsim_timeline_call *call, const void *wanted);

// Each call is tested once, at its first event.
static event_set *events_whose_call(const stored_run *run, call_test passes, const void *wanted)
{
    enum { UNTESTED, PASSED, FAILED };
    event_set *set = empty_set(run);
    g_autofree uint8_t *verdicts = g_new0(uint8_t, run->info->call_count);
    for (uint32_t event = 0; event < run->info->event_count; event++) {
        uint32_t call = run_event(run, event).call;
        if (verdicts[call] == UNTESTED) {
            verdicts[call] = passes(run, event, run->info->calls[call], wanted) ? PASSED : FAILED;
        }
        if (verdicts[call] == PASSED) {
            add_event(set, event);
        }
    }
    return set;
}

static bool has_text(const stored_run *run, uint32_t event, const aicsim_timeline_call *call, const void *text)
{
    if (strcasestr(call->name, text) || strcasestr(call->mnemonic, text)) {
        return true;
    }
    const aicsim_timeline_site *site = run->info->sites[call->site];
    for (uint32_t i = 0; strchr(text, ':') && i < site->frame_count; i++) {
        if (g_str_has_suffix(frame_label(run, &site->frames[i]).text, text)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        uint32_t buffer = aicsim_timeline_get_operand(run->timeline, event, i).buffer;
        if (buffer != AICSIM_NO_INDEX && strcasestr(run->info->buffers[buffer]->name, text)) {
            return true;
        }
    }
    return false;
}

event_set *events_matching(const stored_run *run, const char *text)
{
    return events_whose_call(run, has_text, text);
}

static bool comes_from(const stored_run *run, uint32_t event, const aicsim_timeline_call *call, const void *wanted)
{
    (void)event;
    const aicsim_timeline_frame *place = wanted;
    const aicsim_timeline_site *site = run->info->sites[call->site];
    for (uint32_t i = 0; i < site->frame_count; i++) {
        if (site->frames[i].source == place->source && site->frames[i].line == place->line) {
            return true;
        }
    }
    return false;
}

event_set *events_of_line(const stored_run *run, uint32_t source, uint32_t line)
{
    return events_whose_call(run, comes_from, &(aicsim_timeline_frame){.source = source, .line = line});
}

event_set *events_of_critical_path(const stored_run *run)
{
    event_set *set = empty_set(run);
    for (uint32_t i = 0; i < run->info->critical_count; i++) {
        aicsim_timeline_event event = run_event(run, run->info->critical_path[i]);
        if (call_works(run_call(run, &event))) {
            add_event(set, run->info->critical_path[i]);
        }
    }
    return set;
}

uint32_t event_set_first(const event_set *set, uint32_t first, uint32_t end)
{
    for (uint64_t at = first; at < end; at = (at | 63) + 1) {
        uint64_t rest = set->words[at / 64] >> at % 64;
        if (rest != 0) {
            at += __builtin_ctzll(rest);
            return at < end ? (uint32_t)at : AICSIM_NO_INDEX;
        }
    }
    return AICSIM_NO_INDEX;
}

uint32_t event_set_last(const event_set *set, uint32_t first, uint32_t end)
{
    for (int64_t at = (int64_t)end - 1; at >= first; at = (at & ~63) - 1) {
        uint64_t rest = set->words[at / 64] << (63 - at % 64);
        if (rest != 0) {
            at -= __builtin_clzll(rest);
            return at >= first ? (uint32_t)at : AICSIM_NO_INDEX;
        }
    }
    return AICSIM_NO_INDEX;
}

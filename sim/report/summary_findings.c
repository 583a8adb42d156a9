// Findings and wrong elements, in the style of a compiler. Their lines are not broken, so that editors and grep work.
#include "sim/report/summary.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_FINDINGS = 20, SHOWN_NEEDLESS_SYNCS = 3 };

static void put_source(page *out, const aicsim_result *result, const source_frame *frame)
{
    const char *source = sites_line_text(result->sites, frame);
    if (*source) {
        page_put(out, DIM, "%8d | ", frame->line);
        page_put(out, PLAIN, "%s\n", source);
    }
}

// The user's own line, then the library line that it led to, then the lines that called it.
static void put_stack(page *out, const aicsim_result *result, uint32_t site)
{
    const source_frame *own = result_frame(result, site);
    if (!own) {
        return;
    }
    put_source(out, result, own);
    int frame_count = 0;
    const source_frame *frames = sites_frames(result->sites, site, &frame_count);
    int own_depth = 0;
    while (own_depth < frame_count && frames[own_depth].in_library) {
        own_depth++;
    }
    own_depth = own_depth < frame_count ? own_depth : 0;
    for (int depth = 0; depth < frame_count; depth++) {
        if (depth != own_depth && (depth == 0 || depth > own_depth)) {
            page_put(out, DIM, "         %s %s: %s", depth == 0 ? "issued at" : "called from",
                     place_label(&frames[depth]).text, sites_line_text(result->sites, &frames[depth]));
            page_put(out, PLAIN, "\n");
        }
    }
}

static void put_location(page *out, const aicsim_result *result, const finding_location *location, int other_cores)
{
    const source_frame *frame = result_frame(result, location->site);
    const isa_core_id *core = result_core(result, location->core);
    g_autofree char *part = location_part(location);
    if (core || *part) {
        page_put(out, BOLD, "  %s%s", frame ? place_label(frame).text : "", frame ? ": " : "");
        if (core) {
            const char *pipe = isa_pipe_name(location->pipe);
            page_put(out, CYAN, g_str_has_prefix(part, pipe) ? "%s" : "%s %s", core_label(core).text, pipe);
            if (other_cores > 0) {
                page_put(out, PLAIN, " and %d more core%s", other_cores, other_cores == 1 ? "" : "s");
            } else if (result->topology.blocks > 1) {
                page_put(out, PLAIN, ", block %" PRIu32, location->block);
            }
        }
        page_put(out, PLAIN, "%s%s\n", core && *part ? ": " : "", part);
    }
    put_stack(out, result, location->site);
}

// A deadlock has the same wait on every core, which is worth reading once. Accesses never fold.
static bool same_on_another_core(const finding_location *a, const finding_location *b)
{
    return a->core != b->core && a->site == b->site && a->pipe == b->pipe && !a->buffer && !b->buffer &&
           g_strcmp0(a->what, b->what) == 0;
}

static void put_locations(page *out, const aicsim_result *result, const finding *found)
{
    g_autofree bool *folded = g_new0(bool, found->location_count);
    for (int i = 0; i < found->location_count; i++) {
        if (folded[i]) {
            continue;
        }
        int other_cores = 0;
        for (int j = i + 1; j < found->location_count; j++) {
            if (!folded[j] && same_on_another_core(&found->locations[i], &found->locations[j])) {
                folded[j] = true;
                other_cores++;
            }
        }
        put_location(out, result, &found->locations[i], other_cores);
    }
}

static void put_headline(page *out, const aicsim_result *result, const finding *found)
{
    static const page_style styles[] = {[SEVERITY_NOTE] = CYAN, [SEVERITY_WARNING] = MAGENTA, [SEVERITY_ERROR] = RED};
    const source_frame *frame = found->location_count > 0 ? result_frame(result, found->locations[0].site) : NULL;
    const char *name = result->name ? result->name : "kernel";
    page_put(out, BOLD, "%s: ", frame ? place_label(frame).text : name);
    page_put(out, styles[found->severity], "%s: ", finding_severity_name(found->severity));
    page_put(out, PLAIN, "%s [%s]", found->message, finding_kind_name(found->kind));
    if (found->count > 1) {
        page_put(out, PLAIN, " (%" PRIu64 " times)", found->count);
    }
    page_put(out, PLAIN, "\n");
}

static label place_of(const aicsim_result *result, const finding *found)
{
    return place_label(found->location_count > 0 ? result_frame(result, found->locations[0].site) : NULL);
}

// A line with two callers has a finding for each, whose headlines are the same.
static bool repeats_earlier(const aicsim_result *result, int position)
{
    const finding *found = findings_at(result->findings, position);
    for (int i = 0; i < position; i++) {
        const finding *earlier = findings_at(result->findings, i);
        if (g_str_equal(earlier->message, found->message) &&
            g_str_equal(place_of(result, earlier).text, place_of(result, found).text)) {
            return true;
        }
    }
    return false;
}

void page_put_findings(page *out, const aicsim_result *result)
{
    int count = result->findings ? findings_count(result->findings) : 0;
    int shown = 0;
    int needless_syncs = 0;
    for (int i = 0; i < count && shown < SHOWN_FINDINGS; i++) {
        const finding *found = findings_at(result->findings, i);
        bool brief = found->kind == FINDING_NEEDLESS_SYNC;
        if (brief && (needless_syncs >= SHOWN_NEEDLESS_SYNCS || repeats_earlier(result, i))) {
            continue;
        }
        shown++;
        needless_syncs += brief;
        page_put(out, PLAIN, "%s", brief && needless_syncs > 1 ? "" : "\n");
        put_headline(out, result, found);
        if (brief) {
            continue;
        }
        put_locations(out, result, found);
        if (found->fix) {
            page_put(out, GREEN, "  fix: ");
            page_put(out, PLAIN, "%s\n", found->fix);
        }
    }
    if (shown < count) {
        page_put(out, PLAIN, "and %d more; --json lists every finding\n", count - shown);
    }
}

static label position_label(const plan_tensor *tensor, uint64_t index)
{
    uint64_t position[PLAN_MAX_RANK];
    element_position(tensor, index, position);
    label axes = {""};
    for (int axis = 0; axis < tensor->rank; axis++) {
        axes = format_label("%s%s%" PRIu64, axes.text, axis > 0 ? ", " : "", position[axis]);
    }
    return format_label("[%s]", axes.text);
}

void page_put_wrong_elements(page *out, const aicsim_result *result, const output_result *output)
{
    if (!output->checked || output->passed) {
        return;
    }
    const plan_tensor *tensor = output->tensor;
    page_put(out, BOLD, "\n%s: ", tensor->name);
    page_put(out, RED, "mismatch: ");
    page_put(out, PLAIN, "%" PRIu64 " of %" PRIu64 " elements wrong", output->wrong, tensor->element_count);
    if (output->unexpected_nans > 0) {
        page_put(out, PLAIN, " (%" PRIu64 " NaN)", output->unexpected_nans);
    }
    if (output->wrong > 1) {
        page_put(out, PLAIN, ", from %s to %s; %s%sthe worst", position_label(tensor, output->first_wrong).text,
                 position_label(tensor, output->last_wrong).text, output->pattern.text,
                 *output->pattern.text ? "; " : "");
    }
    page_put(out, PLAIN, ":\n");
    for (int i = 0; i < output->worst_count; i++) {
        const wrong_element *wrong = &output->worst[i];
        page_put(out, PLAIN, "  %s%s = %s, expected %s", tensor->name, position_label(tensor, wrong->index).text,
                 value_label(tensor->dtype, wrong->got).text, value_label(tensor->dtype, wrong->want).text);
        const isa_core_id *core = wrong->has_writer ? result_core(result, wrong->writer.core) : NULL;
        if (core) {
            page_put(out, PLAIN, ", last written at %s by %s %s",
                     place_label(result_frame(result, wrong->writer.site)).text, core_label(core).text,
                     isa_pipe_name(wrong->writer.pipe));
        } else if (result->checked) {
            page_put(out, PLAIN, ", never written");
        }
        page_put(out, PLAIN, "\n");
        const wrong_element *next = i + 1 < output->worst_count ? wrong + 1 : NULL;
        if (core && !(next && next->has_writer && next->writer.site == wrong->writer.site)) {
            put_stack(out, result, wrong->writer.site);
        }
    }
}

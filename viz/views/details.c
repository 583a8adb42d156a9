// What is selected, in words. With nothing selected, the run's verdict.
#include "viz/views/parts.h"

#include <math.h>

static label length_label(const stored_run *run, double cycles)
{
    return format_label("%s, %s cycles", duration_label(cycles / run->info->clock_mhz).text, count_label(cycles).text);
}

static void link_event(sheet *page, const char *caption, uint32_t index)
{
    if (index == AICSIM_NO_INDEX) {
        return;
    }
    const stored_run *run = viewer_run(page->view);
    aicsim_timeline_event event = run_event(run, index);
    const aicsim_timeline_call *call = run_call(run, &event);
    label place = site_label(run, call->site);
    label text = format_label("%s on %s %s%s%s", call->name, run->info->cores[event.core]->name,
                              aicsim_lane_name(event.lane), *place.text ? ", " : "", place.text);
    sheet_link(page, caption, text.text, ACTION_EVENT, pane_item(page->view->selection.pane, index));
}

static const char *access_name(const aicsim_timeline_operand *operand)
{
    if (!operand->writes) {
        return "Reads";
    }
    return operand->reads ? "Updates" : "Writes";
}

static void put_operands(sheet *page, const stored_run *run, uint32_t index, const aicsim_timeline_call *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        aicsim_timeline_operand operand = aicsim_timeline_get_operand(run->timeline, index, i);
        if (operand.span_bytes > 0) {
            sheet_pair(page, access_name(&operand), operand_label(run, &operand).text);
        }
    }
}

static void put_costs(sheet *page, const stored_run *run, const aicsim_timeline_event *event)
{
    const aicsim_timeline_call *call = run_call(run, event);
    double duration_us = (event->end_cycles - event->start_cycles) / run->info->clock_mhz;
    if (call->bytes > 0 && (event->lane == AICSIM_LANE_V || event->lane == AICSIM_LANE_M)) {
        sheet_pair(page, "Bytes", count_label((double)call->bytes).text);
    } else if (call->bytes > 0) {
        sheet_pair(page, "Bytes",
                   format_label("%s at %s", count_label((double)call->bytes).text,
                                rate_label((double)call->bytes, duration_us).text)
                       .text);
    }
    if (call->flops > 0) {
        sheet_pair(page, "Operations", count_label((double)call->flops).text);
    }
    uint64_t hbm_bytes = event->hbm_read_bytes + event->hbm_write_bytes;
    if (hbm_bytes + event->l2_hit_bytes > 0) {
        sheet_pair(page, "Traffic",
                   format_label("HBM %s, L2 hits %s", size_label((double)hbm_bytes).text,
                                size_label((double)event->l2_hit_bytes).text)
                       .text);
    }
    if (event->bank_conflict_cycles > 0) {
        sheet_pair(page, "Conflicts",
                   format_label("%s cycles lost to UB banks", count_label(event->bank_conflict_cycles).text).text);
    }
}

static void put_stack(sheet *page, const stored_run *run, uint32_t site)
{
    static const char *const captions[] = {"Line", "Called from"};
    const aicsim_timeline_site *place = run->info->sites[site];
    for (uint32_t i = 0; i < place->frame_count; i++) {
        const aicsim_timeline_frame *frame = &place->frames[i];
        label text =
            format_label("%s%s%s", frame_label(run, frame).text, *frame->function ? " in " : "", frame->function);
        sheet_link(page, i < G_N_ELEMENTS(captions) ? captions[i] : "", text.text, ACTION_SHOW_LINE,
                   line_item(frame->source, frame->line));
    }
}

static void put_slice(sheet *page, const pick *picked)
{
    const viewer *view = page->view;
    const stored_run *run = viewer_run(view);
    aicsim_timeline_event event = run_event(run, picked->event);
    const aicsim_timeline_call *call = run_call(run, &event);
    sheet_title(page, event.stuck ? COLOUR_ERROR : lane_colour(event.lane), call->name);
    sheet_text(page, COLOUR_DIM,
               format_label("%s%s %s, instruction %u%s", viewer_pane_prefix(view, picked->pane),
                            run->info->cores[event.core]->name, aicsim_lane_name(event.lane), event.sequence,
                            event.critical ? ", on the critical path" : "")
                   .text);
    sheet_pair(page, "Starts at", length_label(run, event.start_cycles).text);
    sheet_pair(page, "Takes",
               event.stuck ? "for ever: nothing releases it"
                           : length_label(run, event.end_cycles - event.start_cycles).text);
    if (event.start_cycles - event.issue_cycles >= 1) {
        sheet_pair(page, "Queued", length_label(run, event.start_cycles - event.issue_cycles).text);
    }
    g_autofree char *flag = call_works(call) ? NULL : aicsim_timeline_describe(run->timeline, picked->event);
    if (flag && *flag) {
        sheet_pair(page, "Flag", flag);
    }
    put_operands(page, run, picked->event, call);
    put_costs(page, run, &event);
    link_event(page, "Waited for", view->selection_cause.producer);
    link_event(page, "Holds up", view->selection_consumer);
    put_stack(page, run, call->site);
}

static void put_gap(sheet *page, const pick *picked)
{
    const viewer *view = page->view;
    const stored_run *run = viewer_run(view);
    sheet_title(page, 0,
                format_label("%sGap on %s %s", viewer_pane_prefix(view, picked->pane),
                             run->info->cores[picked->core]->name, aicsim_lane_name(picked->lane))
                    .text);
    sheet_text(page, COLOUR_TEXT, gap_label(run, picked->event).text);
    double length_cycles = picked->end_cycles - picked->begin_cycles;
    aicsim_timeline_load load;
    aicsim_timeline_get_load(run->timeline, picked->core, picked->lane, picked->begin_cycles, fmax(length_cycles, 0),
                             &load, 1);
    sheet_pair(page, "Starts at", length_label(run, picked->begin_cycles).text);
    sheet_pair(page, "Lasts", length_label(run, length_cycles).text);
    sheet_pair(page, "Of that",
               format_label("%s waiting, %s with nothing queued",
                            percent_label(load.waiting_cycles, length_cycles).text,
                            percent_label(length_cycles - load.waiting_cycles, length_cycles).text)
                   .text);
    link_event(page, "Waited for", view->selection_cause.producer);
    link_event(page, "Held by", view->selection_cause.wait);
    link_event(page, "Then runs", view->selection_cause.kind == CAUSE_STUCK ? AICSIM_NO_INDEX : picked->event);
}

static const char *verdict_title(const viewer *view, int pane_index, const char *status)
{
    if (g_str_equal(status, "fault")) {
        return "The kernel has a fault";
    }
    if (g_str_equal(status, "mismatch")) {
        return "An output is wrong";
    }
    return view->pane_count == 2 ? view->paths[pane_index] : "Where the time goes";
}

static void put_verdict(sheet *page, int pane_index)
{
    const stored_run *run = page->view->panes[pane_index].run;
    const char *status = json_text_in(run->report, "status");
    const char *title = verdict_title(page->view, pane_index, status);
    sheet_title(page, *status && !g_str_equal(status, "ok") ? COLOUR_ERROR : 0,
                format_label("%s%s", viewer_pane_prefix(page->view, pane_index), title).text);
    const cJSON *explained = json_member(run->report, "explain");
    sheet_text(page, COLOUR_TEXT,
               run->report ? json_text_in(explained, "verdict") : "There is no report.json beside this timeline.");
    if (page->view->pane_count == 2) {
        return;
    }
    sheet_pair(page, "Instructions", count_label(run->info->event_count).text);
    sheet_pair(page, "Clock", format_label("%g MHz", run->info->clock_mhz).text);
    if (page->view->sweep.stored) {
        sheet_pair(page, "Point", page->view->sweep.shown_point);
    }
    const cJSON *advice = json_first(json_member(explained, "advice"));
    if (advice) {
        sheet_heading(page, "Advice");
    }
    for (; advice; advice = advice->next) {
        scene_text(page->out, (box){page->rest.x, page->rest.y, 12, LINE_HEIGHT}, FONT_BODY, COLOUR_DIM, ALIGN_LEFT,
                   "•");
        page->rest = box_inset(page->rest, 12, 0);
        sheet_text(page, COLOUR_TEXT, json_text_in(advice, "message"));
        page->rest = box_inset(page->rest, -12, 0);
    }
}

static void put_outcome(sheet *page)
{
    const cJSON *differences = page->view->differences;
    double speedup = json_number_in(differences, "speedup");
    if (speedup == 1) {
        sheet_title(page, COLOUR_GOOD, "A and B take the same time");
    } else if (speedup > 1) {
        sheet_title(page, COLOUR_GOOD, format_label("B is %.2f times as fast as A", speedup).text);
    } else if (speedup > 0) {
        sheet_title(page, COLOUR_GOOD, format_label("A is %.2f times as fast as B", 1 / speedup).text);
    }
    if (speedup != 1 && cJSON_IsTrue(json_member(differences, "tie"))) {
        sheet_text(page, COLOUR_DIM, "That is within the model's error, so it is a tie.");
    }
}

void lay_out_details(viewer *view, box area)
{
    sheet page = sheet_begin_page(view, SCROLL_DETAILS, area);
    if (view->selection.kind == PICK_SLICE) {
        put_slice(&page, &view->selection);
    } else if (view->selection.kind == PICK_GAP) {
        put_gap(&page, &view->selection);
    } else {
        put_outcome(&page);
        for (int i = 0; i < view->pane_count; i++) {
            put_verdict(&page, i);
        }
    }
    cut_top(&page.rest, 6);
    sheet_end(&page);
}

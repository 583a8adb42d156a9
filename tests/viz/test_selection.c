// Clicks and keys, and what they select and explain.
#include "tests/viz/stage.h"

#include <criterion/criterion.h>
#include <unistd.h>

#define ESCAPE "\x1b"

Test(selection, a_slice_shows_its_operands_bytes_cycles_and_line)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    aicsim_timeline_event load = event_named(&shown, 0, "asc_copy_gm2ub_align");
    // The label is where the layout put the slice, so this ties drawing to hit-testing.
    click(&shown, where_is(&shown, "copy_gm2ub_align (x)"));
    assert_selected(&shown, "aiv(0) MTE2 asc_copy_gm2ub_align");
    where_is(&shown, "“x” in GM, 32 KiB");
    where_is(&shown, "“in” in UB, 32 KiB");
    where_is(&shown, "32,768 at");
    where_is(&shown, format_label("%s cycles", count_label(load.end_cycles - load.start_cycles).text).text);
    where_is(&shown, format_label("kernel.c:%d in chain", LOAD_LINE).text);
    cr_assert_eq(shown.view->source_line, LOAD_LINE);
    where_is(&shown, "// 搬入数据, déjà vu");
    press(&shown, ESCAPE);
    cr_assert_eq(shown.view->selection.kind, PICK_NONE);
}

static bool has_arrowhead_at(const stage *shown, point at)
{
    const GArray *shapes = shown->view->frame.shapes;
    for (guint i = 0; i < shapes->len; i++) {
        const shape *item = &g_array_index(shapes, shape, i);
        if (item->kind == SHAPE_TRIANGLE && box_holds((box){at.x - 1, at.y - 1, 2, 2}, item->corners[0])) {
            return true;
        }
    }
    return false;
}

Test(selection, a_gap_names_its_producer_and_keys_follow_the_arrows)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    point store_start =
        lane_point(&shown, 0, AICSIM_LANE_MTE3, event_named(&shown, 0, "asc_copy_ub2gm_align").start_cycles);
    cr_assert_not(has_arrowhead_at(&shown, store_start));
    click(&shown, where_is(&shown, "waits for V flag 1"));
    assert_selected(&shown, "MTE3 gap before asc_copy_ub2gm_align");
    where_is(&shown, "It waited for asc_mul_scalar on V, through V flag 1.");
    cr_assert(has_arrowhead_at(&shown, store_start));
    cr_assert_eq(shown.view->source_line, STORE_WAIT_LINE);

    press(&shown, "[");
    assert_selected(&shown, "V asc_mul_scalar");
    press(&shown, "[");
    assert_selected(&shown, "MTE2 asc_copy_gm2ub_align");
    press(&shown, "[");
    where_is(&shown, "It waited for no other work");
    press(&shown, "]]");
    assert_selected(&shown, "MTE3 gap before");
    press(&shown, "]");
    assert_selected(&shown, "MTE3 asc_copy_ub2gm_align");
    click(&shown, middle_of(&shown, event_named(&shown, 0, "asc_copy_gm2ub_align")));
    press(&shown, "]");
    assert_selected(&shown, "V asc_mul_scalar");
}

Test(selection, an_arrow_crosses_cores)
{
    g_autofree char *folder = write_handoff_run();
    g_auto(stage) shown = stage_open(folder, NULL);
    double load_cycles = event_named(&shown, 1, "asc_copy_gm2ub_align").start_cycles;
    click(&shown, lane_point(&shown, 1, AICSIM_LANE_MTE2, load_cycles - 300));
    assert_selected(&shown, "aiv(1) MTE2 gap before");
    where_is(&shown, "cross-core flag 3");
    cr_assert(has_arrowhead_at(&shown, lane_point(&shown, 1, AICSIM_LANE_MTE2, load_cycles)));
    press(&shown, "[");
    assert_selected(&shown, "aiv(0) MTE3 asc_copy_ub2gm_align");

    press(&shown, ESCAPE "cN");
    assert_selected(&shown, "aiv(1) MTE2 asc_copy_gm2ub_align");
    const event_set *path = shown.view->panes[0].lit;
    const stored_run *run = shown.view->panes[0].run;
    cr_assert(event_set_has(path, lane_first(run, 0, AICSIM_LANE_MTE2)), "the first load is on the critical path");
}

Test(selection, flags_and_scalar_slices_are_hidden_until_asked_for)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    const GArray *rows = shown.view->panes[0].rows;
    cr_assert_eq(rows->len, 4);
    cr_assert_lt(where_is(&shown, "MTE2").y, where_is(&shown, "MTE3").y);
    press(&shown, "xg");
    cr_assert_eq(rows->len, 5);
    cr_assert_eq(g_array_index(rows, track_row, 1).lane, AICSIM_LANE_S);
    click(&shown, where_is(&shown, "waits for V flag 1"));
    assert_selected(&shown, "MTE3 asc_sync_wait");
    press(&shown, ".");
    assert_selected(&shown, "MTE3 asc_copy_ub2gm_align");
    press(&shown, ",");
    assert_selected(&shown, "MTE3 asc_sync_wait");
    click(&shown, where_is(&shown, "aiv(0)"));
    cr_assert_eq(rows->len, 1);
}

Test(selection, a_line_and_a_search_light_their_slices)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    click(&shown, where_is(&shown, "asc_mul_scalar(out, in"));
    assert_selected(&shown, "V asc_mul_scalar");
    cr_assert_eq(shown.view->source_line, MULTIPLY_LINE);
    cr_assert_eq(shown.view->panes[0].lit->count, 1);

    press(&shown, ESCAPE "0/COPY\r");
    cr_assert_eq(shown.view->panes[0].lit->count, 2);
    assert_selected(&shown, "asc_copy_gm2ub_align");
    press(&shown, "n");
    assert_selected(&shown, "asc_copy_ub2gm_align");
    press(&shown, "n");
    assert_selected(&shown, "asc_copy_gm2ub_align");
    press(&shown, format_label("/" ESCAPE "/kernel.c:%d\r", STORE_LINE).text);
    assert_selected(&shown, "asc_copy_ub2gm_align");
    press(&shown, "/" ESCAPE "/nothing\r");
    cr_assert_eq(shown.view->panes[0].lit->count, 0);
}

static box widest_fill(const stage *shown, colour ink)
{
    box widest = {0};
    const GArray *shapes = shown->view->frame.shapes;
    for (guint i = 0; i < shapes->len; i++) {
        const shape *item = &g_array_index(shapes, shape, i);
        bool in_panel = box_holds(shown->view->panel_area, box_centre(item->area));
        widest = in_panel && item->kind == SHAPE_FILL && item->ink == ink && item->area.width > widest.width
                     ? item->area
                     : widest;
    }
    return widest;
}

Test(selection, the_memory_map_shows_what_is_read_and_written)
{
    g_autofree char *folder = write_chain_run(4096);
    g_auto(stage) shown = stage_open(folder, NULL);
    press(&shown, "/mul\r2");
    where_is(&shown, "64 KiB of 192 KiB");
    // The first half of each array is used, so each mark ends under the middle of its array's name.
    point in = where_is(&shown, "in  32 KiB");
    point out = where_is(&shown, "out  32 KiB");
    box read = widest_fill(&shown, COLOUR_READ);
    box written = widest_fill(&shown, COLOUR_WRITE);
    cr_assert_float_eq(box_right(read), in.x, 1);
    cr_assert_float_eq(box_right(written), out.x, 1);
    cr_assert_float_eq(written.width, (out.x - in.x) / 2, 1);
}

Test(selection, a_deadlock_opens_where_it_stuck)
{
    g_autofree char *folder = write_deadlocked_run();
    g_auto(stage) shown = stage_open(folder, NULL);
    assert_selected(&shown, "MTE3 asc_sync_wait");
    where_is(&shown, "stuck waiting for V flag 1");
    where_is(&shown, "deadlock");
    where_is(&shown, "copy_gm2ub_align (x)");
    press(&shown, ESCAPE);
    click(&shown, where_is(&shown, format_label("kernel.c:%d on aiv(0) MTE3", STORE_WAIT_LINE).text));
    assert_selected(&shown, "MTE3 asc_sync_wait");
    cr_assert_eq(shown.view->source_line, STORE_WAIT_LINE);
}

static bool row_holds(const stage *shown, const char *heading, const char *cell)
{
    const GArray *shapes = shown->view->frame.shapes;
    float row_y = where_is(shown, heading).y;
    for (guint i = 0; i < shapes->len; i++) {
        const shape *item = &g_array_index(shapes, shape, i);
        if (item->kind == SHAPE_TEXT && strstr(item->text, cell) && ABS(box_centre(item->area).y - row_y) <= 1) {
            return true;
        }
    }
    return false;
}

Test(selection, a_dragged_range_gives_totals_per_pipe)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    aicsim_timeline_event load = event_named(&shown, 0, "asc_copy_gm2ub_align");
    // Four times as long as the load, which it ends with.
    double begin_cycles = load.end_cycles - 4 * (load.end_cycles - load.start_cycles);
    cr_assert_gt(begin_cycles, 0);
    drag_between(&shown, lane_point(&shown, 0, AICSIM_LANE_V, begin_cycles),
                 lane_point(&shown, 0, AICSIM_LANE_V, load.end_cycles), 0);
    where_is(&shown, "The dragged range");
    where_is(&shown, "HBM reads 32 KiB");
    cr_assert(row_holds(&shown, "aiv(0) MTE2", "25%") && row_holds(&shown, "aiv(0) MTE2", "75%"));

    press(&shown, "mf");
    double clock_mhz = shown.view->panes[0].run->info->clock_mhz;
    cr_assert_eq(shown.view->marks->len, 1);
    cr_assert_float_eq(g_array_index(shown.view->marks, time_span, 0).begin_us * clock_mhz, begin_cycles, 1);
}

Test(selection, zooming_keeps_the_time_under_the_pointer)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    viewer *view = shown.view;
    aicsim_timeline_event multiply = event_named(&shown, 0, "asc_mul_scalar");
    point at = middle_of(&shown, multiply);
    time_span whole = view->view;
    viewer_move(view, at);
    press(&shown, "www");
    viewer_wheel(view, (point){0, 2}, WITH_CONTROL);
    settle(&shown);
    cr_assert_lt(span_us(view->view), span_us(whole) / 4);
    cr_assert_float_eq(middle_of(&shown, multiply).x, at.x, 0.5);
    press(&shown, "a");
    cr_assert_gt(middle_of(&shown, multiply).x, at.x + 50);
    press(&shown, "d");
    drag_between(&shown, at, (point){at.x + 100, at.y}, WITH_SHIFT);
    cr_assert_float_eq(middle_of(&shown, multiply).x, at.x + 100, 0.5);
    press(&shown, "ssssssssssdd");
    cr_assert_float_eq(view->view.begin_us, 0, 1e-9);
    cr_assert_float_eq(view->view.end_us, whole.end_us, 1e-9);
}

static void copy_over(const char *from, const char *to)
{
    g_autoptr(command_output) output = run_program(NULL, WORDS("cp", "-rT", from, to));
    cr_assert_eq(output->status, 0);
}

Test(selection, a_run_that_is_written_again_is_reloaded)
{
    g_autofree char *folder = write_chain_run(8192);
    g_autofree char *other = write_handoff_run();
    g_auto(stage) shown = stage_open(folder, NULL);
    press(&shown, "/mul\r");
    cr_assert_not(viewer_poll(shown.view));

    // In place, as a copy from another machine begins.
    g_autofree char *path = g_build_filename(folder, AICSIM_TIMELINE_FILE, NULL);
    cr_assert_eq(truncate(path, 0), 0);
    cr_assert(viewer_poll(shown.view) || viewer_poll(shown.view));
    settle(&shown);
    where_is(&shown, "Still showing what was there before");
    assert_selected(&shown, "asc_mul_scalar");

    copy_over(other, folder);
    cr_assert(viewer_poll(shown.view) || viewer_poll(shown.view));
    settle(&shown);
    cr_assert_str_eq(viewer_title(shown.view).text, "handoff - aicsim");
    where_is(&shown, "aiv(1)");
}

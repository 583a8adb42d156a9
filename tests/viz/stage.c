#include "tests/viz/stage.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static char *write_results(const char *name, const char *const *settings)
{
    g_autoptr(aicsim_result) result = run_case(name, settings, AICSIM_KEEP_TIMELINE | AICSIM_TIMING_ONLY);
    cr_assert_neq(aicsim_result_status(result), AICSIM_INVALID, "%s", aicsim_result_message(result));
    g_autofree char *scratch = scratch_folder();
    char *folder = g_build_filename(scratch, "résultats 结果", NULL);
    g_autofree char *notice = NULL;
    g_autofree char *error = NULL;
    cr_assert(aicsim_result_write(result, folder, "0", &notice, &error), "%s", error);
    return folder;
}

static char *write_kernel_run(const char *entry, const char *kernel, int blocks)
{
    g_autofree char *keys = g_strdup_printf(
        "'entry': '%s', 'blocks': %d, 'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [8192], 'fill': 1},"
        "{'name': 'y', 'dtype': 'fp32', 'shape': [8192], 'fill': 0, 'output': true}]",
        entry, blocks);
    g_autofree char *path = write_case(kernel, keys);
    char *folder = write_results(path, NULL);
    g_autofree char *home = g_path_get_dirname(path);
    g_autofree char *source = g_build_filename(home, "kernel.c", NULL);
    cr_assert_eq(remove(source), 0);
    return folder;
}

static char *write_chain(int elements, const char *last_set)
{
    g_autofree char *kernel =
        g_strdup_printf("#include \"c_api/asc_simd.h\"\n"
                        "__global__ __vector__ void chain(__gm__ float *x, __gm__ float *y) {\n"
                        "    enum { N = %d };\n"
                        "    asc_init();\n"
                        "    __ubuf__ float in[8192], out[8192];\n"
                        "\tasc_copy_gm2ub_align(in, x, N * sizeof(float)); // 搬入数据, déjà vu, and Latin-1: \xe9\n"
                        "    asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
                        "    asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
                        "\n"
                        "    asc_mul_scalar(out, in, 2.0F, N);\n"
                        "    %s\n"
                        "    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID1);\n"
                        "    asc_copy_ub2gm_align(y, out, N * sizeof(float));\n"
                        "    asc_sync_pipe(PIPE_ALL);\n"
                        "}\n",
                        elements, last_set);
    return write_kernel_run("chain", kernel, 1);
}

char *write_chain_run(int elements)
{
    return write_chain(elements, "asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID1);");
}

char *write_deadlocked_run(void)
{
    return write_chain(8192, "");
}

char *write_handoff_run(void)
{
    return write_kernel_run("handoff",
                            "#include \"c_api/asc_simd.h\"\n"
                            "__global__ __mix__(0, 1) void handoff(__gm__ float *x, __gm__ float *y) {\n"
                            "    asc_set_ffts_base_addr(0);\n"
                            "    asc_init();\n"
                            "    __ubuf__ float tile[8192];\n"
                            "    if (asc_get_block_idx() == 0) {\n"
                            "        asc_copy_gm2ub_align(tile, x, sizeof tile);\n"
                            "        asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);\n"
                            "        asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);\n"
                            "        asc_copy_ub2gm_align(y, tile, sizeof tile);\n"
                            "    }\n"
                            "    asc_sync_inter_arrive(PIPE_MTE3, 3);\n"
                            "    asc_sync_inter_wait(PIPE_S, 3);\n"
                            "    if (asc_get_block_idx() == 1) {\n"
                            "        asc_copy_gm2ub_align(tile, y, sizeof tile);\n"
                            "    }\n"
                            "    asc_sync_pipe(PIPE_ALL);\n"
                            "}\n",
                            2);
}

char *write_starter_run(int elements, int tile)
{
    return write_results("starter", WORDS(format_label("n=%d", elements).text, format_label("TILE=%d", tile).text));
}

char *write_sweep(void)
{
    char *folder = scratch_folder();
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("sweep", "starter", "--set", "n=100000", "--vary", "TILE=512,4096,65536", "--vary",
                                "cores=2,8", "--jobs", "1", "--out", folder));
    cr_assert_eq(output->status, 0, "%s", output->err);
    return folder;
}

stage stage_open(const char *first, const char *second)
{
    g_autofree char *error = NULL;
    stage shown = {viewer_open(WORDS(first, second), NULL, &error), NULL, STAGE_WIDTH, STAGE_HEIGHT};
    cr_assert_not_null(shown.view, "%s", error);
    shown.fonts = fonts_open(1, &error);
    cr_assert_not_null(shown.fonts, "%s", error);
    settle(&shown);
    return shown;
}

void stage_close(stage *shown)
{
    viewer_close(shown->view);
    fonts_close(shown->fonts);
}

void settle(stage *shown)
{
    cr_assert_not(viewer_glide(shown->view, 10) && shown->view->pane_count > 0);
    viewer_layout(shown->view, shown->fonts, shown->width, shown->height);
}

void press(stage *shown, const char *keys)
{
    for (; *keys; keys++) {
        if (shown->view->typing && g_ascii_isprint(*keys)) {
            viewer_type(shown->view, (char[]){*keys, '\0'});
        } else {
            viewer_key(shown->view, g_ascii_tolower(*keys), g_ascii_isupper(*keys) ? WITH_SHIFT : 0);
        }
        settle(shown);
    }
}

void drag_between(stage *shown, point from, point to, unsigned modifiers)
{
    viewer_move(shown->view, from);
    viewer_press(shown->view, modifiers);
    viewer_move(shown->view, to);
    viewer_release(shown->view);
    viewer_move(shown->view, (point){-1, -1});
    settle(shown);
}

void click(stage *shown, point at)
{
    drag_between(shown, at, at, 0);
}

const shape *text_with(const stage *shown, const char *part)
{
    const GArray *shapes = shown->view->frame.shapes;
    for (guint i = 0; i < shapes->len; i++) {
        const shape *item = &g_array_index(shapes, shape, i);
        if (item->kind == SHAPE_TEXT && strstr(item->text, part)) {
            return item;
        }
    }
    return NULL;
}

point where_is(const stage *shown, const char *part)
{
    const shape *found = text_with(shown, part);
    cr_assert_not_null(found, "the frame does not show \"%s\"", part);
    return box_centre(found->area);
}

point lane_point(const stage *shown, uint32_t core, aicsim_lane lane, double cycles)
{
    const viewer *view = shown->view;
    const scroller *tracks = &view->scrollers[SCROLL_PANE];
    double share = (cycles / view->panes[0].run->info->clock_mhz - view->view.begin_us) / span_us(view->view);
    for (guint i = 0; i < view->panes[0].rows->len; i++) {
        const track_row *row = &g_array_index(view->panes[0].rows, track_row, i);
        if (row->core == core && !row->is_heading && row->lane == lane) {
            return (point){view->time_area.x + (float)share * view->time_area.width,
                           tracks->area.y - tracks->offset + row->top + row->height / 2};
        }
    }
    cr_assert_fail("lane %s of core %u is not shown", aicsim_lane_name(lane), core);
    return (point){0};
}

aicsim_timeline_event event_named(const stage *shown, uint32_t core, const char *name)
{
    const stored_run *run = shown->view->panes[0].run;
    for (uint32_t index = lane_first(run, core, 0); index < lane_end(run, core, AICSIM_LANE_COUNT - 1); index++) {
        aicsim_timeline_event event = run_event(run, index);
        if (g_str_equal(run_call(run, &event)->name, name)) {
            return event;
        }
    }
    cr_assert_fail("core %u has no %s", core, name);
    return (aicsim_timeline_event){0};
}

point middle_of(const stage *shown, aicsim_timeline_event event)
{
    return lane_point(shown, event.core, event.lane, (event.start_cycles + event.end_cycles) / 2);
}

void assert_selected(const stage *shown, const char *part)
{
    assert_contains(viewer_title(shown->view).text, part);
}

// What holds for every frame, whatever is shown in it.
#include "tests/viz/stage.h"
#include "viz/draw/paint.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static void assert_texts_apart(const stage *shown)
{
    const scene *frame = &shown->view->frame;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (guint i = 0; i < frame->shapes->len; i++) {
        shape *item = &g_array_index(frame->shapes, shape, i);
        if (item->kind == SHAPE_TEXT) {
            g_ptr_array_add(texts, item);
        }
    }
    cr_assert_gt(texts->len, 10);
    for (guint i = 0; i < texts->len; i++) {
        const shape *a = texts->pdata[i];
        if (!g_utf8_validate(a->text, -1, NULL) || a->area.x < a->clip.x - 1 ||
            box_right(a->area) > box_right(a->clip) + 1) {
            cr_assert_fail("\"%s\" is cut off at %gx%g", a->text, shown->width, shown->height);
        }
        for (guint j = 0; j < i; j++) {
            const shape *b = texts->pdata[j];
            box both = box_overlap(box_overlap(a->area, a->clip), box_overlap(b->area, b->clip));
            if (both.width > 0.5F && both.height > 0.5F) {
                cr_assert_fail("\"%s\" overlaps \"%s\" at %gx%g", a->text, b->text, shown->width, shown->height);
            }
        }
    }
}

static void assert_tidy_at_all_sizes(stage *shown, const char *keys)
{
    static const point sizes[] = {{640, 400}, {900, 700}, {1440, 900}, {2560, 1440}};
    for (; *keys; keys++) {
        press(shown, (char[]){*keys, '\0'});
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            shown->width = sizes[i].x;
            shown->height = sizes[i].y;
            settle(shown);
            assert_texts_apart(shown);
        }
    }
}

Test(layout, no_text_overlaps_another_or_is_cut_off)
{
    g_autofree char *chain = write_chain_run(8192);
    g_autofree char *stuck = write_deadlocked_run();
    g_autofree char *starter = write_starter_run(100000, 512);
    const char *const pairs[][2] = {{chain, NULL}, {stuck, NULL}, {starter, NULL}, {starter, stuck}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(stage) shown = stage_open(pairs[i][0], pairs[i][1]);
        assert_tidy_at_all_sizes(&shown, "01234cNN1234xgul5fs3eq");
    }
}

Test(layout, nor_in_a_sweep)
{
    g_autofree char *folder = write_sweep();
    g_auto(stage) shown = stage_open(folder, NULL);
    assert_tidy_at_all_sizes(&shown, "0x");
}

Test(layout, two_runs_share_one_axis_and_show_their_differences)
{
    g_autofree char *slow = write_starter_run(100000, 512);
    g_autofree char *fast = write_starter_run(100000, 4096);
    g_auto(stage) shown = stage_open(slow, fast);
    double task_us[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *text = read_file(i == 0 ? slow : fast, "report.json");
        g_autoptr(cJSON) report = cJSON_Parse(text);
        task_us[i] = json_number_at(report, "task_us");
    }
    where_is(&shown, format_label("B is %.2f times as fast as A", task_us[0] / task_us[1]).text);
    cr_assert_eq(where_is(&shown, "TILE").y, where_is(&shown, "4096").y);

    // Where B has ended, A is still loading.
    point at = lane_point(&shown, 0, AICSIM_LANE_MTE2, (task_us[1] + 0.2) * shown.view->panes[0].run->info->clock_mhz);
    click(&shown, at);
    assert_selected(&shown, "A: aiv(0) MTE2");
    at.y += shown.view->scrollers[SCROLL_PANE + 1].area.y - shown.view->scrollers[SCROLL_PANE].area.y;
    click(&shown, at);
    cr_assert_eq(shown.view->selection.kind, PICK_NONE);
    at.x = viewer_x_of(shown.view, task_us[1] * 0.7);
    click(&shown, at);
    assert_selected(&shown, "B: aiv(0) MTE2");
}

Test(layout, the_cost_of_a_frame_follows_its_pixels)
{
    guint shape_counts[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *folder = write_starter_run(i == 0 ? 1000000 : 8000000, 512);
        g_auto(stage) shown = stage_open(folder, NULL);
        shown.width = 640;
        press(&shown, "egx");
        shape_counts[i] = shown.view->frame.shapes->len;
        // However crowded the lane, a click finds the slice of that moment.
        double cycles = shown.view->panes[0].run->info->end_cycles / 2;
        click(&shown, lane_point(&shown, 0, AICSIM_LANE_MTE2, cycles));
        cr_assert_eq(shown.view->selection.kind, PICK_SLICE);
        cr_assert_float_eq(shown.view->selection.begin_cycles, cycles, cycles / 50);
    }
    cr_assert_lt(shape_counts[1], shape_counts[0] * 1.5, "%u shapes, then %u", shape_counts[0], shape_counts[1]);
}

static colour pixel_at(const SDL_Surface *surface, point at, float scale)
{
    return ((const colour *)((const char *)surface->pixels +
                             (int)(at.y * scale) * surface->pitch))[(int)(at.x * scale)] |
           0xff000000;
}

Test(layout, working_waiting_and_idling_look_different_at_any_scale)
{
    g_autofree char *folder = write_chain_run(8192);
    g_auto(stage) shown = stage_open(folder, NULL);
    aicsim_timeline_event load = event_named(&shown, 0, "asc_copy_gm2ub_align");
    for (int scale = 1; scale <= 2; scale++) {
        fonts_close(shown.fonts);
        shown.fonts = fonts_open((float)scale, &(char *){NULL});
        settle(&shown);
        SDL_Surface *surface = paint_surface(STAGE_WIDTH * scale, STAGE_HEIGHT * scale);
        paint_scene(&shown.view->frame, surface);
        point working = lane_point(&shown, 0, AICSIM_LANE_MTE2, load.end_cycles - 20);
        point waiting = lane_point(&shown, 0, AICSIM_LANE_MTE3, load.end_cycles - 20);
        point idle = lane_point(&shown, 0, AICSIM_LANE_MTE2, load.end_cycles + 100);
        int stripes = 0;
        for (int i = 0; i < 6 * scale; i++) {
            float down = (float)i / (float)scale;
            cr_assert_eq(pixel_at(surface, (point){working.x, working.y + down}, scale), lane_colour(AICSIM_LANE_MTE2));
            cr_assert(pixel_at(surface, (point){idle.x, idle.y + down}, scale) <= COLOUR_GRID);
            stripes += pixel_at(surface, (point){waiting.x, waiting.y + down}, scale) == COLOUR_WAITING;
        }
        cr_assert_eq(stripes, scale);
        SDL_FreeSurface(surface);
    }
}

Test(layout, wide_and_broken_text_stays_in_its_box)
{
    font_set *fonts = fonts_open(1.25F, &(char *){NULL});
    scene out;
    scene_init(&out);
    const char *text = "搬入数据到统一缓冲区 déjà vu e\xcc\x81 \xff\xfe 🙂 and_one_long_word_without_any_spaces";
    for (int width = 20; width < 400; width += 7) {
        scene_begin(&out, fonts, 1000, 10000);
        scene_text(&out, (box){0, 0, width, 20}, FONT_CODE, COLOUR_TEXT, ALIGN_LEFT, text);
        scene_paragraph(&out, (box){0, 20, width, 9000}, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, text);
        cr_assert_gt(out.shapes->len, 1);
        for (guint i = 0; i < out.shapes->len; i++) {
            const shape *item = &g_array_index(out.shapes, shape, i);
            cr_assert(g_utf8_validate(item->text, -1, NULL) && item->area.width <= (float)width + 0.1F, "%s",
                      item->text);
        }
        cr_assert(g_str_has_suffix(g_array_index(out.shapes, shape, out.shapes->len - 1).text, "s"), "nothing is lost");
    }
    scene_finish(&out);
    fonts_close(fonts);
}

static point random_point(GRand *random, const stage *shown)
{
    return (point){(float)g_rand_double_range(random, -10, shown->width + 10),
                   (float)g_rand_double_range(random, -10, shown->height + 10)};
}

static void act_at_random(GRand *random, stage *shown)
{
    static const char keys[] = "wwwsadfz0\b[[]],.nNcmMegxtqul12345/?\r\x1b\x1b";
    int kind = g_rand_int_range(random, 0, 20);
    if (kind < 9) {
        press(shown, (char[]){keys[g_rand_int_range(random, 0, sizeof keys - 1)], '\0'});
    } else if (kind < 15) {
        click(shown, random_point(random, shown));
    } else if (kind < 17) {
        point from = random_point(random, shown);
        point to = random_point(random, shown);
        drag_between(shown, from, to, g_rand_int_range(random, 0, 8));
    } else if (kind < 19) {
        viewer_move(shown->view, random_point(random, shown));
        float notches = (float)g_rand_int_range(random, -5, 9);
        viewer_wheel(shown->view, (point){0, notches}, g_rand_int_range(random, 0, 4));
    } else {
        shown->width = (float)g_rand_int_range(random, 200, 1400);
        shown->height = (float)g_rand_int_range(random, 200, 900);
    }
    settle(shown);
}

Test(layout, any_input_leaves_a_sound_view)
{
    g_autofree char *starter = write_starter_run(1000000, 512);
    g_autofree char *stuck = write_deadlocked_run();
    SDL_Surface *surface = paint_surface(1400, 900);
    for (int seed = 0; seed < 2; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(stage) shown = stage_open(starter, seed == 0 ? NULL : stuck);
        for (int step = 0; step < (UNDER_SANITIZERS ? 300 : 1000); step++) {
            act_at_random(random, &shown);
            time_span seen = shown.view->view;
            cr_assert(seen.begin_us >= 0 && span_us(seen) > 0 &&
                          seen.end_us <= viewer_whole_span(shown.view).end_us + 1e-9,
                      "seed %d, step %d", seed, step);
            if (step % 10 == 0) {
                paint_scene(&shown.view->frame, surface);
            }
        }
    }
    SDL_FreeSurface(surface);
}

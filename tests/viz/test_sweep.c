#include "tests/viz/stage.h"

#include <SDL_keycode.h>
#include <criterion/criterion.h>

static void await_simulation(stage *shown)
{
    cr_assert_not_null(shown->view->sweep.job);
    while (!viewer_poll(shown->view)) {
        g_usleep(10000);
    }
    settle(shown);
}

// Of the text that is exactly this, left of the table.
static point label_of(const stage *shown, const char *text)
{
    const GArray *shapes = shown->view->frame.shapes;
    for (guint i = 0; i < shapes->len; i++) {
        const shape *item = &g_array_index(shapes, shape, i);
        if (item->kind == SHAPE_TEXT && g_str_equal(item->text, text) &&
            item->area.x < shown->view->scrollers[SCROLL_RANKING].area.x) {
            return box_centre(item->area);
        }
    }
    cr_assert_fail("the heat map has no \"%s\"", text);
    return (point){0};
}

Test(sweep, a_cell_opens_the_timeline_of_its_point)
{
    g_autofree char *folder = write_sweep();
    g_autoptr(cJSON) alone = report_of_case("starter", WORDS("n=100000", "TILE=4096", "cores=2"), AICSIM_TIMING_ONLY);
    label time = duration_label(json_number_at(alone, "task_us"));
    g_auto(stage) shown = stage_open(folder, NULL);
    point cell = {label_of(&shown, "4096").x, label_of(&shown, "2").y};
    cr_assert(box_holds((box){cell.x - 2, cell.y - 2, 4, 4}, label_of(&shown, time.text)));
    click(&shown, cell);
    await_simulation(&shown);
    cr_assert_eq(shown.view->pane_count, 1);
    cr_assert_eq(shown.view->panes[0].run->info->core_count, 2);
    where_is(&shown, time.text);
    where_is(&shown, "TILE=4096 cores=2");

    click(&shown, where_is(&shown, "← Sweep"));
    press(&shown, "x");
    cell = (point){label_of(&shown, "2").x, label_of(&shown, "4096").y};
    cr_assert(box_holds((box){cell.x - 2, cell.y - 2, 4, 4}, label_of(&shown, time.text)));
}

Test(sweep, the_table_is_ranked_and_unusable_cells_give_their_reason)
{
    g_autofree char *folder = write_sweep();
    g_auto(stage) shown = stage_open(folder, NULL);
    viewer_move(shown.view, where_is(&shown, "best"));
    settle(&shown);
    assert_contains(shown.view->tip->str, "TILE=4096 cores=8");
    point unusable = {label_of(&shown, "65536").x, label_of(&shown, "8").y};
    viewer_move(shown.view, unusable);
    settle(&shown);
    assert_contains(shown.view->tip->str, "TILE=65536 cores=8");
    assert_contains(shown.view->tip->str, "UB");

    viewer_key(shown.view, SDLK_DOWN, 0);
    press(&shown, "\r\x1b");
    cr_assert_null(shown.view->sweep.job, "Esc stops a simulation");
    cr_assert_eq(shown.view->pane_count, 0);
}

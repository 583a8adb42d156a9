// `aicsim view` with no display.
#include "tests/viz/stage.h"

#include <SDL_image.h>
#include <criterion/criterion.h>
#include <string.h>

static void lose_display(void)
{
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    g_unsetenv("SDL_VIDEODRIVER");
}

TestSuite(command, .init = lose_display);

static void assert_refused(const char *folder, const char *const *words, const char *part)
{
    g_autoptr(command_output) output = run_command(folder, words);
    cr_assert_eq(output->status, 2, "%s", output->err);
    assert_contains(output->err, part);
}

// The share of a picture that is of one colour.
static double share_of(const char *folder, const char *const *words, int width, int height, colour ink)
{
    g_autoptr(command_output) output = run_command(folder, words);
    cr_assert_eq(output->status, 0, "%s", output->err);
    g_autofree char *path = g_build_filename(folder, "shot.png", NULL);
    SDL_Surface *loaded = IMG_Load(path);
    cr_assert(loaded && loaded->w == width && loaded->h == height);
    SDL_Surface *picture = SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0);
    int count = 0;
    for (int i = 0; i < width * height; i++) {
        count += ((const colour *)picture->pixels)[i] == ink;
    }
    SDL_FreeSurface(picture);
    SDL_FreeSurface(loaded);
    return (double)count / (width * height);
}

#define SHOT(...) WORDS("view", "--screenshot", "shot.png", "--size", "800x500", __VA_ARGS__)

Test(command, a_screenshot_obeys_size_range_and_cores)
{
    g_autofree char *run = write_handoff_run();
    colour store = lane_colour(AICSIM_LANE_MTE3);
    g_auto(stage) shown = stage_open(run, NULL);
    aicsim_timeline_event event = event_named(&shown, 0, "asc_copy_ub2gm_align");
    double clock_mhz = shown.view->panes[0].run->info->clock_mhz;
    label range = format_label("%f:%f", event.start_cycles / clock_mhz, event.end_cycles / clock_mhz);
    // The store then fills its lane, 658 points by 18, but for its label.
    const double lane_share = 658.0 * 18 / (800 * 500);
    cr_assert_float_eq(share_of(run, SHOT(".", "--range", range.text), 800, 500, store), lane_share, lane_share / 10);
    cr_assert_float_eq(share_of(run, SHOT(".", "--range", range.text, "--scale", "2"), 1600, 1000, store), lane_share,
                       lane_share / 10);
    cr_assert_lt(share_of(run, SHOT(".", "--range", range.text, "--cores", "aiv1"), 800, 500, store), lane_share / 50);
    cr_assert_float_eq(share_of(run, SHOT(".", ".", "--range", range.text, "--hide", "panel"), 800, 500, store),
                       2 * lane_share, lane_share / 5);
}

Test(command, bad_files_are_told_apart)
{
    g_autofree char *run = write_chain_run(8192);
    g_autofree char *path = g_build_filename(run, AICSIM_TIMELINE_FILE, NULL);
    g_autofree char *bytes = NULL;
    gsize size_bytes = 0;
    cr_assert(g_file_get_contents(path, &bytes, &size_bytes, NULL));
    assert_refused(run, SHOT("nowhere"), "nowhere: the timeline is missing");
    assert_refused(run, SHOT("trace.json"), "not an aicsim timeline");
    cr_assert(g_file_set_contents(path, bytes, size_bytes / 2, NULL));
    assert_refused(run, SHOT("."), "cut off");
    bytes[strlen("AICSIMTL")] = 99;
    cr_assert(g_file_set_contents(path, bytes, size_bytes, NULL));
    assert_refused(run, SHOT("."), "newer");
}

Test(command, bad_options_and_a_missing_display_are_explained)
{
    g_autofree char *run = write_chain_run(8192);
    assert_refused(run, WORDS("view", "."), "--screenshot FILE.png, or open ./trace.json");
    assert_refused(run, WORDS("view"), "usage: aicsim view DIR [DIR]");
    assert_refused(run, SHOT(".", "--size", "800"), "--size takes");
    assert_refused(run, SHOT(".", "--scale", "nan"), "--scale takes");
    assert_refused(run, SHOT(".", "--range", "3:2"), "--range takes");
    assert_refused(run, SHOT(".", "--range", "900:"), "starts after the run");
    assert_refused(run, SHOT(".", "--cores", "aic0"), "--cores: \"aic0\" names none of the run's cores");
    assert_refused(run, SHOT(".", "--select", "aiv0:Q:1"), "--select takes");
    assert_refused(run, SHOT(".", "--select", "aiv0:M:1"), "has nothing at that time");
    assert_refused(run, SHOT(".", "--show", "flag"), "critical-path, flags");
    assert_refused(run, SHOT(".", "--tab", "differences"), "with two runs");
    assert_refused(run, SHOT(".", "--axes", "a,b"), "is for a sweep");
    assert_refused(run, WORDS("view", ".", "--screenshot", "report.json"), "is no picture");
    g_autofree char *zeros = g_build_filename(run, "x.bin", NULL);
    cr_assert(g_file_set_contents(zeros, (char[8]){0}, 8, NULL));
    assert_refused(run, WORDS("view", ".", "--screenshot", "x.bin"), "is no picture");
    assert_refused(run, WORDS("view", ".", "--screenshot", "nowhere/shot.png"), "cannot write nowhere/shot.png");
}

Test(command, a_sweep_is_drawn_over_the_parameters_that_are_named)
{
    g_autofree char *sweep = write_sweep();
    cr_assert_gt(share_of(sweep, SHOT(".", "--axes", "cores,TILE"), 800, 500, heat_colour(1)), 0.02);
    assert_refused(sweep, SHOT(".", "--axes", "cores,n"), "(TILE, cores)");
    assert_refused(sweep, SHOT(".", "--axes", ""), "(TILE, cores)");
    assert_refused(sweep, SHOT(".", "."), "opens alone");
}

Test(command, the_manual_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/viewer.md", folder), 2);
}

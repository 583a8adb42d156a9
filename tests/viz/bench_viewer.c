// The viewer on the timeline of an 8192-cubed matmul: the first picture, its memory, and every frame of a tour.
#include "tests/bench/bench.h"
#include "viz/draw/paint.h"
#include "viz/views/layout.h"

#include <math.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, ZOOM_STEPS = 20, PASSES = 3 };

// The keys that set up each leg of the tour. Without the panel, the most lanes are on the screen.
static const char *const legs[] = {"", "q", "qe", "qgx", "qegx", "qel", "qc", "qec", "e3", "qe/mmad"};
enum { FRAME_COUNT = G_N_ELEMENTS(legs) * ZOOM_STEPS };

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

// Halves the span from the whole run down to a few instructions, with a selection and the pointer on a lane.
static void walk_leg(viewer *view, const char *keys, font_set *fonts, SDL_Surface *surface, double *frames_ms)
{
    for (const char *key = keys; *key; key++) {
        if (view->typing) {
            viewer_type(view, key);
            break;
        }
        viewer_key(view, *key, 0);
    }
    viewer_layout(view, fonts, WIDTH, HEIGHT);
    viewer_move(view, (point){WIDTH / 2.0F, view->scrollers[SCROLL_PANE].area.y + 50});
    viewer_select(view, viewer_pick_at(view, view->pointer));
    for (int step = 0; step < ZOOM_STEPS; step++) {
        double start_ms = cpu_ms();
        viewer_layout(view, fonts, WIDTH, HEIGHT);
        paint_scene(&view->frame, surface);
        frames_ms[step] = fmin(frames_ms[step], cpu_ms() - start_ms);
        viewer_zoom(view, 2, view->pointer.x);
        view->view = view->goal;
    }
}

static int rising(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

// A frame's time is its best over the passes. They are a whole tour apart, so none finds its data in a cache.
static void tour(const char *folder, font_set *fonts)
{
    SDL_Surface *surface = paint_surface(WIDTH, HEIGHT);
    double frames_ms[FRAME_COUNT];
    for (size_t i = 0; i < FRAME_COUNT; i++) {
        frames_ms[i] = INFINITY;
    }
    for (size_t turn = 0; turn < PASSES * G_N_ELEMENTS(legs); turn++) {
        size_t leg = turn % G_N_ELEMENTS(legs);
        g_autofree char *error = NULL;
        g_autoptr(viewer) view = viewer_open(BENCH_WORDS(folder), NULL, &error);
        if (!view) {
            bench_fail("%s", error);
            break;
        }
        walk_leg(view, legs[leg], fonts, surface, frames_ms + leg * ZOOM_STEPS);
    }
    SDL_FreeSurface(surface);
    qsort(frames_ms, FRAME_COUNT, sizeof *frames_ms, rising);
    bench_row("median frame of a tour at 1920x1080", frames_ms[FRAME_COUNT / 2], "ms", BENCH_NO_TARGET, 0);
    bench_row("its slowest frame", frames_ms[FRAME_COUNT - 1], "ms", BENCH_AT_MOST, 16);
}

// The one thing that visits every event.
static void search(const char *folder)
{
    g_autofree char *error = NULL;
    g_autoptr(viewer) view = viewer_open(BENCH_WORDS(folder), NULL, &error);
    if (view) {
        viewer_key(view, '/', 0);
        double start_ms = cpu_ms();
        viewer_type(view, "m");
        bench_row("a keystroke of a search", cpu_ms() - start_ms, "ms", BENCH_NO_TARGET, 0);
    }
}

BENCHMARK(viewer)
{
    const char *folder = BUILD_ROOT "/bench-viewer";
    const char *picture = BUILD_ROOT "/bench-viewer/first.png";
    bench_command run =
        bench_aicsim(1, BENCH_WORDS("run", "matmul", "--set", "m=8192", "--set", "n=8192", "--set", "k=8192",
                                    "--timing-only", "--no-check", "--trace-cores", "0", "--out", folder, "--json"));
    double event_count = cJSON_GetNumberValue(cJSON_GetObjectItem(run.json, "instructions"));
    cJSON_Delete(run.json);
    bench_row("timeline of an 8192-cubed matmul", event_count * 1e-6, "million events", BENCH_NO_TARGET, 0);
    bench_command first = bench_aicsim(1, BENCH_WORDS("view", folder, "--screenshot", picture));
    bench_row("first picture, from start to saved file", first.wall_s, "s", BENCH_AT_MOST, 2);
    bench_row("the viewer's peak memory", first.peak_mb * 1e6 / event_count, "bytes an event", BENCH_AT_MOST, 100);

    g_autofree char *error = NULL;
    font_set *fonts = fonts_open(1, &error);
    if (fonts) {
        tour(folder, fonts);
        search(folder);
    } else {
        bench_fail("%s", error);
    }
    fonts_close(fonts);
    bench_program(1, BENCH_WORDS("rm", "-r", folder));
}

// A viewer with no window, driven as a user would, and runs whose causes are known from their source.
#pragma once

#include "tests/support/harness.h"
#include "viz/views/layout.h"

enum { STAGE_WIDTH = 1280, STAGE_HEIGHT = 800 };

// Each gives a folder of results. All but the sweep's have lost their source, as on another machine.
// One vector core loads x into `in`, multiplies it into `out` and stores that in y. Its lines are these.
enum { LOAD_LINE = 6, MULTIPLY_LINE = 10, STORE_WAIT_LINE = 12, STORE_LINE = 13 };
char *write_chain_run(int elements);
// The same, but nothing sets the flag that the store waits for.
char *write_deadlocked_run(void);
// aiv(0) stores y, and after a cross-core barrier aiv(1) loads it.
char *write_handoff_run(void);
// The starter kernel on eight cores.
char *write_starter_run(int elements, int tile);
// Of the starter kernel: TILE 512, 4096 or 65536, which does not fit, by 2 or 8 cores.
char *write_sweep(void);

typedef struct {
    viewer *view;
    font_set *fonts;
    float width, height;
} stage;

// `second` may be NULL.
stage stage_open(const char *first, const char *second);
void stage_close(stage *shown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stage, stage_close)

// Ends any glide, and lays out a frame. Each of the actions below ends with it.
void settle(stage *shown);
// Each byte is a key, or text while a search is typed.
void press(stage *shown, const char *keys);
void click(stage *shown, point at);
void drag_between(stage *shown, point from, point to, unsigned modifiers);

// The first text in the frame that holds `part`, or NULL.
const shape *text_with(const stage *shown, const char *part);
// The middle of that text, which must be there.
point where_is(const stage *shown, const char *part);
// The place of a time on a lane of the first run.
point lane_point(const stage *shown, uint32_t core, aicsim_lane lane, double cycles);
// The first event of a core that is that call.
aicsim_timeline_event event_named(const stage *shown, uint32_t core, const char *name);
point middle_of(const stage *shown, aicsim_timeline_event event);
void assert_selected(const stage *shown, const char *part);

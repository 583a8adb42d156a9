// All that the viewer knows and shows. Input changes it, and viz/views lays it out; neither needs a window.
// A "lane" here is that of aicsim/timeline.h: the events of one pipe of one core.
#pragma once

#include "viz/draw/scene.h"
#include "viz/model/causes.h"
#include "viz/model/event_set.h"
#include "viz/model/simulation.h"
#include "viz/model/wording.h"

// Microseconds, since two runs on one axis may have different clocks.
typedef struct {
    double begin_us, end_us;
} time_span;

static inline double span_us(time_span span)
{
    return span.end_us - span.begin_us;
}

typedef enum { PICK_NONE, PICK_SLICE, PICK_GAP } pick_kind;

typedef struct {
    pick_kind kind;
    int pane;
    uint32_t core;
    aicsim_lane lane;
    uint32_t event; // the slice; of a gap, what ends it, or AICSIM_NO_INDEX if nothing does
    double begin_cycles, end_cycles;
} pick;

// A core's heading or one of its lanes. `top` is from the top of the first row.
typedef struct {
    uint32_t core;
    bool is_heading;
    aicsim_lane lane;
    float top, height;
} track_row;

// The tracks of one run.
typedef struct {
    stored_run *run;
    bool *listed, *unfolded; // by core
    event_set *lit;          // or NULL
    GArray *rows;            // as last laid out
    uint32_t core_to_reveal; // a request to the next layout, or AICSIM_NO_INDEX
} pane;

typedef enum { TAB_SOURCE, TAB_MEMORY, TAB_TOTALS, TAB_FINDINGS, TAB_DIFFERENCES, TAB_COUNT } panel_tab;
extern const char *const tab_names[TAB_COUNT];

typedef enum { LIGHT_NOTHING, LIGHT_CRITICAL_PATH, LIGHT_SEARCH, LIGHT_LINE } lighting;

typedef enum {
    SCROLL_PANE, // one for each pane
    SCROLL_DETAILS = SCROLL_PANE + 2,
    SCROLL_RANKING,
    SCROLL_HELP,
    SCROLL_TAB, // one for each tab
    SCROLL_COUNT = SCROLL_TAB + TAB_COUNT,
} scroll_id;

typedef struct {
    box area; // empty unless it is on the screen
    float offset, content_height;
} scroller;

// What a hotspot does when it is clicked, with the meaning of its value.
typedef enum {
    ACTION_NOTHING,
    ACTION_KEY,       // as if that key were pressed
    ACTION_LANES,     // a pane
    ACTION_AXIS,      // none
    ACTION_OVERVIEW,  // none
    ACTION_FOLD,      // pane_item(pane, core)
    ACTION_EVENT,     // pane_item(pane, event)
    ACTION_LOCATION,  // location_item(pane, finding, location)
    ACTION_SHOW_LINE, // line_item(source, line)
    ACTION_PICK_LINE, // the same
    ACTION_TAB,       // a panel_tab
    ACTION_SCROLLBAR, // a scroll_id
    ACTION_SPLITTER,  // none
    ACTION_POINT,     // a sweep's rank
} action;

static inline int64_t pane_item(int pane_index, uint32_t item)
{
    return (int64_t)pane_index << 32 | item;
}

enum { MOST_LINKED = 1 << 16 }; // findings, and locations of one

static inline int64_t location_item(int pane_index, uint32_t finding, uint32_t location)
{
    return pane_item(pane_index, finding * MOST_LINKED + location);
}

static inline int64_t line_item(uint32_t source, uint32_t line)
{
    return (int64_t)source << 32 | line;
}

typedef enum { WITH_SHIFT = 1, WITH_CONTROL = 2, WITH_ALT = 4 } modifier;

typedef struct {
    bool held, moved;
    hotspot spot;
    unsigned modifiers;
    point from;
    time_span view; // as they were at the press
    float offset;
} drag;

enum { NO_RANK = -1 };

typedef struct {
    aicsim_sweep *stored; // NULL unless a sweep was opened
    int axes[2];          // across and down; the second is -1 if only one parameter varies
    int64_t rank;         // the chosen point
    simulation *job;
    char *shown_point; // the settings of the one that was last simulated
} sweep_state;

typedef struct {
    char **paths;
    char *core_list; // as for --cores, or NULL
    char *stamp, *changed_stamp;

    pane panes[2];
    int pane_count; // 0 while a sweep is shown
    cJSON *differences;
    sweep_state sweep;

    time_span view, goal, earlier_goal; // the view glides to the goal
    time_span range;                    // dragged, or empty
    pick range_row;                     // where that drag began
    GArray *marks;                      // of time_span; the last is replaced by the next unless it is kept
    bool last_mark_kept;
    pick selection;
    cause selection_cause;
    uint32_t selection_consumer;
    GArray *trail; // of pick: the selections that arrows were followed back from

    bool shows_flags, shows_scalar, shows_traffic, shows_panel, shows_help, in_cycles, colours_by_line;
    lighting light;
    GString *query;
    bool typing;
    panel_tab tab;
    float panel_height;
    uint32_t source, source_line; // shown in the source tab, of the selection's pane; the line is 0 if none is marked
    bool reveal_selection, reveal_line; // requests to the next layout
    char *notice;

    scene frame;
    GString *tip;
    bool layout_is_stale;      // it moved a scroller, and must be done again
    box time_area, panel_area; // as last laid out
    scroller scrollers[SCROLL_COUNT];
    point pointer;
    drag dragging;
} viewer;

// "A: ", "B: ", or nothing if there is one run.
static inline const char *viewer_pane_prefix(const viewer *view, int pane_index)
{
    if (view->pane_count == 1) {
        return "";
    }
    return pane_index == 0 ? "A: " : "B: ";
}

static inline panel_tab viewer_tab_count(const viewer *view)
{
    return view->pane_count == 2 ? TAB_COUNT : TAB_DIFFERENCES;
}

// --- viewer.c: files ---

// `paths` is one run, two runs or a sweep.
viewer *viewer_open(const char *const *paths, const char *core_list, char **error);
void viewer_close(viewer *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(viewer, viewer_close)
// Takes up files that were written again and a simulation that has ended. True if there is something new to show.
bool viewer_poll(viewer *view);
void viewer_notify(viewer *view, const char *format, ...) G_GNUC_PRINTF(2, 3);
void viewer_simulate(viewer *view, int64_t rank);
void viewer_back_to_sweep(viewer *view);

// --- navigation.c: the time axis ---

time_span viewer_whole_span(const viewer *view);
time_span pick_span(const viewer *view, const pick *picked);
// Far outside the window, x stops growing.
float viewer_x_of(const viewer *view, double time_us);
double viewer_time_at(const viewer *view, float x);
// Sets the goal, within limits.
void viewer_go_to(viewer *view, time_span goal);
// The same with a margin, in a way that can be undone.
void viewer_frame(viewer *view, time_span shown);
void viewer_zoom(viewer *view, double factor, float about_x);
void viewer_pan(viewer *view, double share_of_width);
void viewer_scroll(viewer *view, scroll_id id, float points);
// Moves the view on towards the goal, and says whether it has further to go.
bool viewer_glide(viewer *view, double seconds);
label viewer_duration_label(const viewer *view, int pane_index, double cycles);

// --- selection.c ---

static inline const stored_run *viewer_run(const viewer *view)
{
    return view->panes[view->selection.pane].run;
}

bool viewer_shows_lane(const viewer *view, const stored_run *run, uint32_t core, aicsim_lane lane);
bool viewer_shows_event(const viewer *view, const stored_run *run, const aicsim_timeline_event *event);
pick viewer_pick_in_lane(const viewer *view, int pane_index, uint32_t core, aicsim_lane lane, double time_us);
// NULL if there is none at that height.
const track_row *viewer_row_at(const viewer *view, int pane_index, float y);
pick viewer_pick_at(const viewer *view, point at);
void viewer_select(viewer *view, pick picked);
// Also brings it into view, whatever hides it.
void viewer_go_to_event(viewer *view, int pane_index, uint32_t event);
void viewer_go_to_location(viewer *view, int pane_index, const aicsim_timeline_location *location);
void viewer_show_line(viewer *view, uint32_t source, uint32_t line);
// A direction is -1 or 1.
void viewer_step_in_lane(viewer *view, int direction);
// To the work that the selection waited for; and back along that trail, or else to the work that waited for it.
void viewer_follow_arrow_back(viewer *view);
void viewer_follow_arrow_forward(viewer *view);
// "aic(0) M asc_mmad #12", or "".
label pick_label(const viewer *view, const pick *picked);

// --- lighting.c ---

void viewer_light(viewer *view, lighting light);
void viewer_unlight_line(viewer *view);
void viewer_step_in_lit(viewer *view, int direction);

// --- keys.c and pointer.c ---

// A setting that one key turns on and off.
typedef struct {
    char key;
    const char *name; // for --show and --hide
    const char *caption, *about;
} view_switch;

enum { SWITCH_COUNT = 7 };
extern const view_switch view_switches[SWITCH_COUNT];
bool viewer_switch_is_on(viewer *view, char key);

// Whether it is a key that moves the view smoothly for as long as it is held.
bool viewer_key_moves(const viewer *view, int32_t key);
void viewer_hold_key(viewer *view, int32_t key, double seconds);
// `key` is an SDL_Keycode, and `modifiers` are `modifier` bits.
void viewer_key(viewer *view, int32_t key, unsigned modifiers);
void viewer_type(viewer *view, const char *text);
void viewer_move(viewer *view, point to);
void viewer_press(viewer *view, unsigned modifiers);
void viewer_release(viewer *view);
// In notches, to the right and up.
void viewer_wheel(viewer *view, point notches, unsigned modifiers);

#include "viz/control/viewer.h"

#include <SDL_keycode.h>
#include <math.h>

static const double KEY_ZOOM = 1.4;
static const double KEY_PAN = 0.12;
enum { KEY_SCROLL_POINTS = 44, HELD_STEPS_PER_SECOND = 10 };

const view_switch view_switches[SWITCH_COUNT] = {
    {'c', "critical-path", "Critical path", "Light the critical path"},
    {'g', "flags", "Flags", "Flags, with arrows from set to wait"},
    {'x', "scalar", "Scalar", "The scalar unit's row"},
    {'l', "by-line", "By line", "Colour by source line, not by pipe"},
    {'u', "cycles", "Cycles", "Cycles, not microseconds"},
    {'t', "traffic", "Traffic", "HBM and L2 traffic"},
    {'q', "panel", "Panel", "The bottom panel"},
};

void viewer_type(viewer *view, const char *text)
{
    if (view->typing) {
        g_string_append(view->query, text);
        viewer_light(view, LIGHT_SEARCH);
    }
}

static void edit_query(viewer *view, int32_t key, int direction)
{
    GString *query = view->query;
    if (key == SDLK_BACKSPACE && query->len > 0) {
        g_string_truncate(query, g_utf8_prev_char(query->str + query->len) - query->str);
        viewer_light(view, LIGHT_SEARCH);
    } else if (key == SDLK_RETURN || key == SDLK_KP_ENTER) {
        view->typing = false;
        viewer_step_in_lit(view, direction);
    } else if (key == SDLK_ESCAPE) {
        view->typing = false;
        viewer_light(view, LIGHT_NOTHING);
    }
}

// The dragged range, or else the selection. Empty if there is neither.
static time_span chosen_span(const viewer *view)
{
    bool selected = span_us(view->range) <= 0 && view->selection.kind != PICK_NONE;
    return selected ? pick_span(view, &view->selection) : view->range;
}

// A mark that is not kept gives way to the next. True if there was one, and it was on that span.
static bool drop_unkept_mark(viewer *view, time_span span)
{
    GArray *marks = view->marks;
    if (marks->len == 0 || view->last_mark_kept) {
        return false;
    }
    time_span last = g_array_index(marks, time_span, marks->len - 1);
    g_array_set_size(marks, marks->len - 1);
    return last.begin_us == span.begin_us && last.end_us == span.end_us;
}

// Marking the same span again, and not to keep it, takes its mark away.
static void mark(viewer *view, bool keep)
{
    time_span span = chosen_span(view);
    bool was_marked = drop_unkept_mark(view, span);
    view->last_mark_kept = true;
    if (span.end_us > 0 && (keep || !was_marked)) {
        g_array_append_val(view->marks, span);
        view->last_mark_kept = keep;
    }
}

// Each press undoes one thing.
static void escape(viewer *view)
{
    if (view->selection.kind != PICK_NONE || span_us(view->range) > 0) {
        viewer_select(view, (pick){.pane = view->selection.pane});
        view->range = (time_span){0};
        viewer_unlight_line(view);
    } else if (view->light != LIGHT_NOTHING) {
        viewer_light(view, LIGHT_NOTHING);
    } else if (view->marks->len > 0) {
        g_array_set_size(view->marks, 0);
    } else {
        viewer_back_to_sweep(view);
    }
}

static bool any_listed_core_is_folded(const viewer *view)
{
    for (const pane *shown = view->panes; shown < view->panes + view->pane_count; shown++) {
        for (uint32_t core = 0; core < shown->run->info->core_count; core++) {
            if (shown->listed[core] && !shown->unfolded[core]) {
                return true;
            }
        }
    }
    return false;
}

static void set_all_unfolded(viewer *view, bool unfolded)
{
    for (pane *shown = view->panes; shown < view->panes + view->pane_count; shown++) {
        for (uint32_t core = 0; core < shown->run->info->core_count; core++) {
            shown->unfolded[core] = unfolded;
        }
    }
}

static void scroll_panes(viewer *view, float points)
{
    viewer_scroll(view, SCROLL_PANE, points);
    viewer_scroll(view, SCROLL_PANE + 1, points);
}

bool viewer_key_moves(const viewer *view, int32_t key)
{
    return view->pane_count > 0 && !view->typing && !view->shows_help &&
           (key == SDLK_w || key == SDLK_s || key == SDLK_a || key == SDLK_d || key == SDLK_LEFT || key == SDLK_RIGHT);
}

static void move_by(viewer *view, int32_t key, double steps)
{
    if (key == SDLK_w || key == SDLK_s) {
        viewer_zoom(view, pow(KEY_ZOOM, key == SDLK_w ? steps : -steps), view->pointer.x);
    } else {
        viewer_pan(view, KEY_PAN * (key == SDLK_d || key == SDLK_RIGHT ? steps : -steps));
    }
}

void viewer_hold_key(viewer *view, int32_t key, double seconds)
{
    if (viewer_key_moves(view, key)) {
        move_by(view, key, seconds * HELD_STEPS_PER_SECOND);
    }
}

static bool navigate(viewer *view, int32_t key)
{
    time_span before = view->goal;
    if (viewer_key_moves(view, key)) {
        move_by(view, key, 1);
        return true;
    }
    switch (key) {
    case SDLK_UP:
    case SDLK_DOWN:
        scroll_panes(view, key == SDLK_UP ? -KEY_SCROLL_POINTS : KEY_SCROLL_POINTS);
        return true;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        scroll_panes(view, view->scrollers[SCROLL_PANE].area.height * (key == SDLK_PAGEUP ? -0.9F : 0.9F));
        return true;
    case SDLK_f:
    case SDLK_z:
        viewer_frame(view, chosen_span(view).end_us > 0 ? chosen_span(view) : viewer_whole_span(view));
        return true;
    case SDLK_0:
    case SDLK_HOME:
        viewer_frame(view, viewer_whole_span(view));
        return true;
    case SDLK_BACKSPACE:
        viewer_go_to(view, view->earlier_goal);
        view->earlier_goal = before;
        return true;
    default:
        return false;
    }
}

static bool *setting_of(viewer *view, int32_t key)
{
    const struct {
        int32_t key;
        bool *setting;
    } toggles[] = {
        {SDLK_g, &view->shows_flags}, {SDLK_x, &view->shows_scalar}, {SDLK_t, &view->shows_traffic},
        {SDLK_q, &view->shows_panel}, {SDLK_u, &view->in_cycles},    {SDLK_l, &view->colours_by_line},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(toggles); i++) {
        if (toggles[i].key == key) {
            return toggles[i].setting;
        }
    }
    return NULL;
}

bool viewer_switch_is_on(viewer *view, char key)
{
    return key == SDLK_c ? view->light == LIGHT_CRITICAL_PATH : *setting_of(view, key);
}

static void timeline_key(viewer *view, int32_t key, unsigned modifiers)
{
    if (key == SDLK_SLASH || (key == SDLK_f && modifiers & WITH_CONTROL)) {
        view->typing = true;
        return;
    }
    if (key >= SDLK_1 && key < SDLK_1 + (int)viewer_tab_count(view)) {
        view->tab = key - SDLK_1;
        view->shows_panel = true;
    }
    bool *setting = setting_of(view, key);
    if (setting) {
        *setting = !*setting;
        return;
    }
    if (navigate(view, key)) {
        return;
    }
    switch (key) {
    case SDLK_LEFTBRACKET:
        viewer_follow_arrow_back(view);
        break;
    case SDLK_RIGHTBRACKET:
        viewer_follow_arrow_forward(view);
        break;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        viewer_step_in_lane(view, key == SDLK_COMMA ? -1 : 1);
        break;
    case SDLK_n:
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
        viewer_step_in_lit(view, modifiers & WITH_SHIFT ? -1 : 1);
        break;
    case SDLK_c:
        viewer_light(view, view->light == LIGHT_CRITICAL_PATH ? LIGHT_NOTHING : LIGHT_CRITICAL_PATH);
        break;
    case SDLK_m:
        mark(view, modifiers & WITH_SHIFT);
        break;
    case SDLK_e:
        set_all_unfolded(view, any_listed_core_is_folded(view));
        break;
    case SDLK_b:
        viewer_back_to_sweep(view);
        break;
    case SDLK_ESCAPE:
        escape(view);
        break;
    default:
        break;
    }
}

// Moves one axis of the heat map on to the next parameter that the other lacks. With only two, this swaps them.
static void next_parameter(const sweep_state *sweep, int *axis, int *other)
{
    int count = aicsim_sweep_get_info(sweep->stored)->axis_count;
    if (count < 2) {
        return;
    }
    if (count == 2) {
        *other = *axis;
    }
    do {
        *axis = (*axis + 1) % count;
    } while (*axis == *other);
}

static void sweep_key(viewer *view, int32_t key)
{
    sweep_state *sweep = &view->sweep;
    int64_t row_count = (int64_t)aicsim_sweep_get_info(sweep->stored)->row_count;
    if (key == SDLK_x) {
        next_parameter(sweep, &sweep->axes[0], &sweep->axes[1]);
    } else if (key == SDLK_y) {
        next_parameter(sweep, &sweep->axes[1], &sweep->axes[0]);
    } else if ((key == SDLK_UP || key == SDLK_DOWN) && row_count > 0) {
        sweep->rank = CLAMP(sweep->rank + (key == SDLK_UP ? -1 : 1), 0, row_count - 1);
        view->reveal_selection = true;
    } else if ((key == SDLK_RETURN || key == SDLK_KP_ENTER) && row_count > 0) {
        viewer_simulate(view, MAX(sweep->rank, 0));
    } else if (key == SDLK_ESCAPE) {
        g_clear_pointer(&sweep->job, simulation_destroy);
        sweep->rank = NO_RANK;
    }
}

static void help_key(viewer *view, int32_t key)
{
    if (key == SDLK_ESCAPE) {
        view->shows_help = false;
    } else if (key == SDLK_UP) {
        viewer_scroll(view, SCROLL_HELP, -KEY_SCROLL_POINTS);
    } else if (key == SDLK_DOWN) {
        viewer_scroll(view, SCROLL_HELP, KEY_SCROLL_POINTS);
    }
}

void viewer_key(viewer *view, int32_t key, unsigned modifiers)
{
    g_clear_pointer(&view->notice, g_free);
    bool asks_for_help = key == SDLK_QUESTION || key == SDLK_F1 || (key == SDLK_SLASH && modifiers & WITH_SHIFT);
    if (view->typing) {
        edit_query(view, key, modifiers & WITH_SHIFT ? -1 : 1);
    } else if (asks_for_help) {
        view->shows_help = !view->shows_help;
    } else if (view->shows_help) {
        help_key(view, key);
    } else if (view->pane_count == 0) {
        sweep_key(view, key);
    } else {
        timeline_key(view, key, modifiers);
    }
}

#include "viz/start.h"

#include "sim/base/error.h"

#include <math.h>
#include <string.h>

static bool fail_unknown_switch(const char *option, const char *name, char **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (int i = 0; i < SWITCH_COUNT; i++) {
        g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", view_switches[i].name);
    }
    return fail(error, "%s has no \"%s\"; it takes %s", option, name, known->str);
}

static bool set_switches(viewer *view, const char *option, const char *list, bool on, char **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        const view_switch *found = view_switches;
        while (found < view_switches + SWITCH_COUNT && !g_str_equal(found->name, g_strstrip(*name))) {
            found++;
        }
        if (found == view_switches + SWITCH_COUNT) {
            return fail_unknown_switch(option, *name, error);
        }
        if (viewer_switch_is_on(view, found->key) != on) {
            viewer_key(view, found->key, 0);
        }
    }
    return true;
}

static bool set_tab(viewer *view, const char *name, char **error)
{
    for (panel_tab tab = 0; tab < viewer_tab_count(view); tab++) {
        if (g_ascii_strcasecmp(name, tab_names[tab]) == 0) {
            view->tab = tab;
            return true;
        }
    }
    return fail(error, "--tab takes source, memory, totals, findings or, with two runs, differences; not \"%s\"", name);
}

// An empty text leaves `*time_us` as it is.
static bool read_time(const char *text, double *time_us)
{
    char *end = NULL;
    if (*text) {
        *time_us = g_ascii_strtod(text, &end);
    }
    return (!end || !*end) && isfinite(*time_us) && *time_us >= 0;
}

static bool set_range(viewer *view, const char *text, char **error)
{
    time_span whole = viewer_whole_span(view);
    time_span span = {0, G_MAXFLOAT};
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    if (g_strv_length(ends) != 2 || !read_time(ends[0], &span.begin_us) || !read_time(ends[1], &span.end_us) ||
        span_us(span) <= 0) {
        return fail(error, "--range takes two rising times in microseconds, such as 4:6.5, not \"%s\"", text);
    }
    if (span.begin_us >= whole.end_us) {
        const aicsim_timeline_info *info = viewer_run(view)->info;
        return fail(error, "--range %s starts after the run, which ends at %s", text,
                    duration_label(info->end_cycles / info->clock_mhz).text);
    }
    viewer_go_to(view, (time_span){span.begin_us, fmin(span.end_us, whole.end_us)});
    view->view = view->goal;
    return true;
}

static bool set_selection(viewer *view, const char *text, char **error)
{
    const stored_run *run = view->panes[0].run;
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    g_autofree bool *named = g_new0(bool, run->info->core_count + 1);
    double time_us = NAN;
    bool sound = g_strv_length(parts) == 3 && read_time(parts[2], &time_us);
    aicsim_lane lane = 0;
    while (sound && lane < AICSIM_LANE_COUNT && g_ascii_strcasecmp(parts[1], aicsim_lane_name(lane)) != 0) {
        lane++;
    }
    if (!sound || lane == AICSIM_LANE_COUNT) {
        return fail(
            error, "--select takes a core, a pipe and a time in microseconds, such as aic0:MTE1:5.2, not \"%s\"", text);
    }
    if (!aicsim_timeline_select_cores(run->timeline, parts[0], named, error)) {
        return fail_within(error, "--select: ");
    }
    view->shows_scalar |= lane == AICSIM_LANE_S;
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        pick picked = named[core] && viewer_shows_lane(view, run, core, lane)
                          ? viewer_pick_in_lane(view, 0, core, lane, time_us)
                          : (pick){0};
        if (picked.kind != PICK_NONE) {
            viewer_select(view, picked);
            view->panes[0].listed[core] = view->panes[0].unfolded[core] = view->reveal_selection = true;
            return true;
        }
    }
    return fail(error, "--select %s: that pipe has nothing at that time", text);
}

static bool set_axes(viewer *view, const char *text, char **error)
{
    sweep_state *sweep = &view->sweep;
    int count = aicsim_sweep_get_info(sweep->stored)->axis_count;
    g_auto(GStrv) names = g_strsplit(text, ",", 2);
    int axes[2] = {-1, -1};
    g_autoptr(GString) known = g_string_new(NULL);
    for (int axis = 0; axis < count; axis++) {
        const char *name = aicsim_sweep_get_axis(sweep->stored, axis)->name;
        g_string_append_printf(known, "%s%s", axis > 0 ? ", " : "", name);
        for (int i = 0; i < 2 && names[i]; i++) {
            if (g_str_equal(g_strstrip(names[i]), name)) {
                axes[i] = axis;
            }
        }
    }
    if (axes[0] < 0 || axes[1] < 0 || axes[0] == axes[1]) {
        return fail(error, "--axes takes two of the sweep's parameters (%s), not \"%s\"", known->str, text);
    }
    memcpy(sweep->axes, axes, sizeof axes);
    return true;
}

static bool apply_options(viewer *view, const view_options *options, char **error)
{
    if (view->sweep.stored) {
        if (options->range || options->select || options->search || options->tab || options->show || options->hide) {
            return fail(error, "%s holds a sweep; --range, --select, --search, --tab, --show and --hide are for runs",
                        view->paths[0]);
        }
        return !options->axes || set_axes(view, options->axes, error);
    }
    if (options->axes) {
        return fail(error, "--axes is for a sweep, and %s holds a run", view->paths[0]);
    }
    if (options->search) {
        g_string_assign(view->query, options->search);
        viewer_light(view, LIGHT_SEARCH);
    }
    return set_switches(view, "--show", options->show, true, error) &&
           set_switches(view, "--hide", options->hide, false, error) &&
           (!options->range || set_range(view, options->range, error)) &&
           (!options->select || set_selection(view, options->select, error)) &&
           (!options->tab || set_tab(view, options->tab, error));
}

viewer *viewer_start(const view_options *options, char **error)
{
    g_autoptr(viewer) view = viewer_open((const char *const *)options->paths, options->cores, error);
    return view && apply_options(view, options, error) ? g_steal_pointer(&view) : NULL;
}

// Opens what is shown, and opens it again when it changes.
#include "viz/control/viewer.h"

#include "aicsim/diff.h"
#include "sim/base/error.h"

#include <math.h>
#include <sys/stat.h>

const char *const tab_names[TAB_COUNT] = {"Source", "Memory", "Totals", "Findings", "Differences"};

// With more cores than this, only the first AI core starts unfolded.
enum { FEW_CORES = 6 };

void viewer_notify(viewer *view, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(view->notice);
    view->notice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void clear_pane(pane *cleared)
{
    run_close(cleared->run);
    g_free(cleared->listed);
    g_free(cleared->unfolded);
    g_free(cleared->lit);
    g_clear_pointer(&cleared->rows, g_array_unref);
    *cleared = (pane){0};
}

static bool open_pane(pane *opened, const char *path, const char *core_list, char **error)
{
    opened->run = run_open(path, error);
    if (!opened->run) {
        return false;
    }
    const aicsim_timeline_info *info = opened->run->info;
    opened->core_to_reveal = AICSIM_NO_INDEX;
    opened->rows = g_array_new(false, false, sizeof(track_row));
    opened->listed = g_new0(bool, info->core_count);
    opened->unfolded = g_new0(bool, info->core_count);
    if (!aicsim_timeline_select_cores(opened->run->timeline, core_list, opened->listed, error)) {
        return fail_within(error, "--cores: ");
    }
    for (uint32_t core = 0; core < info->core_count; core++) {
        opened->unfolded[core] = core_list || info->core_count <= FEW_CORES ||
                                 info->cores[core]->ai_core == info->cores[opened->run->core_order[0]]->ai_core;
    }
    return true;
}

static void close_runs(viewer *view)
{
    clear_pane(&view->panes[0]);
    clear_pane(&view->panes[1]);
    view->pane_count = 0;
    g_clear_pointer(&view->differences, cJSON_Delete);
    view->selection = view->range_row = (pick){0};
    view->dragging.held = false;
    g_array_set_size(view->trail, 0);
}

static void show_first_source(viewer *view)
{
    const stored_run *run = view->panes[0].run;
    const aicsim_timeline_site *costliest = NULL;
    for (uint32_t i = 0; i < run->info->site_count; i++) {
        const aicsim_timeline_site *site = run->info->sites[i];
        if (site->own_frame && (!costliest || site->busy_cycles > costliest->busy_cycles)) {
            costliest = site;
        }
    }
    if (costliest) {
        viewer_show_line(view, costliest->own_frame->source, costliest->own_frame->line);
    } else {
        viewer_show_line(view, 0, 0);
    }
}

// Leaves all as it was if any fails to open.
static bool open_runs(viewer *view, const char *const *paths, char **error)
{
    pane fresh[2] = {{0}};
    int count = (int)g_strv_length((char **)paths);
    for (int i = 0; i < count; i++) {
        if (!open_pane(&fresh[i], paths[i], view->core_list, error)) {
            clear_pane(&fresh[0]);
            clear_pane(&fresh[1]);
            return false;
        }
    }
    for (int i = 0; i < view->pane_count && i < count; i++) {
        if (view->panes[i].run->info->core_count == fresh[i].run->info->core_count) {
            g_free(fresh[i].unfolded);
            fresh[i].unfolded = g_steal_pointer(&view->panes[i].unfolded);
        }
    }
    close_runs(view);
    view->panes[0] = fresh[0];
    view->panes[1] = fresh[1];
    view->pane_count = count;
    if (count == 2) {
        g_autofree char *text = aicsim_diff_json(paths[0], paths[1], NULL); // none without both reports
        view->differences = cJSON_Parse(text);
    }
    viewer_light(view, view->light == LIGHT_LINE ? LIGHT_NOTHING : view->light);
    show_first_source(view);
    return true;
}

// A run with an error opens on it.
static void show_afresh(viewer *view)
{
    view->view = view->goal = view->earlier_goal = viewer_whole_span(view);
    view->range = (time_span){0};
    view->scrollers[SCROLL_PANE].offset = 0;
    g_array_set_size(view->marks, 0);
    view->tab = view->pane_count == 2 ? TAB_DIFFERENCES : TAB_SOURCE;
    const aicsim_timeline_info *info = view->panes[0].run->info;
    for (uint32_t i = 0; view->pane_count == 1 && i < info->finding_count; i++) {
        if (g_str_equal(info->findings[i]->severity, "error")) {
            if (info->findings[i]->location_count > 0) {
                viewer_go_to_location(view, 0, &info->findings[i]->locations[0]);
            }
            view->goal = view->view;
            view->tab = TAB_FINDINGS;
            break;
        }
    }
}

static bool open_sweep(viewer *view, char **error)
{
    aicsim_sweep *stored = aicsim_sweep_open(view->paths[0], error);
    if (!stored) {
        return false;
    }
    sweep_state *sweep = &view->sweep;
    int axis_count = aicsim_sweep_get_info(stored)->axis_count;
    if (!sweep->stored || aicsim_sweep_get_info(sweep->stored)->axis_count != axis_count) {
        sweep->axes[0] = axis_count > 0 ? 0 : -1;
        sweep->axes[1] = axis_count > 1 ? 1 : -1;
    }
    g_clear_pointer(&sweep->stored, aicsim_sweep_destroy);
    sweep->stored = stored;
    sweep->rank = NO_RANK;
    return true;
}

// -1 if there is no such file.
static double time_written_s(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9 : -1;
}

// Of a run and a sweep in one folder, the later is shown.
static bool holds_sweep(const char *path)
{
    return time_written_s(path, AICSIM_SWEEP_FILE) > time_written_s(path, AICSIM_TIMELINE_FILE);
}

// Changes whenever a file that is shown does. Asking costs microseconds and, unlike a watch, works over NFS.
static char *stamp_of(char **paths)
{
    static const char *const names[] = {"", AICSIM_TIMELINE_FILE, "report.json", AICSIM_SWEEP_FILE};
    GString *stamp = g_string_new(NULL);
    for (; *paths; paths++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *file = g_build_filename(*paths, names[i], NULL);
            struct stat status;
            if (stat(file, &status) == 0 && S_ISREG(status.st_mode)) {
                g_string_append_printf(stamp, "%ju %jd %jd.%ld;", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                                       (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
            }
        }
    }
    return g_string_free(stamp, false);
}

static bool open_first(viewer *view, char **error)
{
    char **paths = view->paths;
    for (int i = 0; paths[1] && i < 2; i++) {
        if (holds_sweep(paths[i])) {
            return fail(error, "%s holds a sweep, which opens alone", paths[i]);
        }
    }
    if (holds_sweep(paths[0])) {
        return open_sweep(view, error);
    }
    if (!open_runs(view, (const char *const *)paths, error)) {
        return false;
    }
    show_afresh(view);
    return true;
}

viewer *viewer_open(const char *const *paths, const char *core_list, char **error)
{
    g_autoptr(viewer) view = g_new(viewer, 1);
    *view = (viewer){
        .paths = g_strdupv((char **)paths),
        .core_list = g_strdup(core_list),
        .stamp = stamp_of((char **)paths),
        .marks = g_array_new(false, false, sizeof(time_span)),
        .trail = g_array_new(false, false, sizeof(pick)),
        .shows_traffic = true,
        .shows_panel = true,
        .query = g_string_new(NULL),
        .tip = g_string_new(NULL),
        .time_area = {.width = 1000},
        .pointer = {-1, -1},
    };
    scene_init(&view->frame);
    return open_first(view, error) ? g_steal_pointer(&view) : NULL;
}

void viewer_close(viewer *view)
{
    close_runs(view);
    simulation_destroy(view->sweep.job);
    g_clear_pointer(&view->sweep.stored, aicsim_sweep_destroy);
    scene_finish(&view->frame);
    g_strfreev(view->paths);
    g_free(view->core_list);
    g_free(view->stamp);
    g_free(view->changed_stamp);
    g_array_unref(view->marks);
    g_array_unref(view->trail);
    g_string_free(view->query, true);
    g_string_free(view->tip, true);
    g_free(view->sweep.shown_point);
    g_free(view->notice);
    g_free(view);
}

static bool reload(viewer *view, char **error)
{
    if (view->sweep.stored) {
        return open_sweep(view, error);
    }
    bool showed_all = span_us(view->goal) >= span_us(viewer_whole_span(view));
    if (!open_runs(view, (const char *const *)view->paths, error)) {
        return false;
    }
    viewer_go_to(view, showed_all ? viewer_whole_span(view) : view->goal);
    viewer_notify(view, "Reloaded: the run was written again");
    return true;
}

static bool poll_files(viewer *view)
{
    g_autofree char *stamp = stamp_of(view->paths);
    if (g_str_equal(stamp, view->stamp)) {
        return false;
    }
    // A run is several files, so it is left to settle. A sweep grows all the time, and can always be read.
    if (!view->sweep.stored && g_strcmp0(stamp, view->changed_stamp) != 0) {
        g_free(view->changed_stamp);
        view->changed_stamp = g_steal_pointer(&stamp);
        return false;
    }
    g_free(view->stamp);
    view->stamp = g_steal_pointer(&stamp);
    g_autofree char *error = NULL;
    if (!reload(view, &error)) {
        viewer_notify(view, "Still showing what was there before: %s", error);
    }
    return true;
}

static void notify_if_time_differs(viewer *view)
{
    const sweep_state *sweep = &view->sweep;
    double row_us = sweep->rank == NO_RANK ? NAN : aicsim_sweep_get_row(sweep->stored, (size_t)sweep->rank)->task_us;
    double run_us = json_number_in(view->panes[0].run->report, "task_us");
    if (!isnan(row_us) && run_us != row_us) {
        viewer_notify(view, "This is not the sweep's run of %.2f us: the kernel, its data or aicsim has changed",
                      row_us);
    }
}

static bool poll_simulation(viewer *view)
{
    simulation *job = view->sweep.job;
    if (!job || !simulation_ended(job)) {
        return false;
    }
    g_autofree char *error = NULL;
    if (open_runs(view, (const char *const[]){simulation_folder(job), NULL}, &error)) {
        g_clear_pointer(&view->notice, g_free);
        show_afresh(view);
        notify_if_time_differs(view);
    } else {
        const char *complaint = simulation_complaint(job);
        viewer_notify(view, "This point has no timeline: %s", complaint ? complaint : error);
    }
    g_clear_pointer(&view->sweep.job, simulation_destroy);
    return true;
}

bool viewer_poll(viewer *view)
{
    return poll_simulation(view) || poll_files(view);
}

void viewer_simulate(viewer *view, int64_t rank)
{
    sweep_state *sweep = &view->sweep;
    g_autofree char *error = NULL;
    simulation_destroy(sweep->job);
    sweep->rank = rank;
    g_free(sweep->shown_point);
    sweep->shown_point = point_settings(sweep->stored, rank);
    sweep->job = simulation_start(sweep->stored, rank, &error);
    viewer_notify(view, "%s", sweep->job ? "Simulating this point… Esc stops it" : error);
}

void viewer_back_to_sweep(viewer *view)
{
    if (view->sweep.stored) {
        close_runs(view);
    }
}

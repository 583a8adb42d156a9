#include "viz/control/viewer.h"

#include <math.h>

static const double LEAST_SPAN_CYCLES = 8;
static const double GLIDE_SECONDS = 0.035;
static const double FAR_POINTS = 1e4;

time_span viewer_whole_span(const viewer *view)
{
    double end_us = 0;
    for (const pane *shown = view->panes; shown < view->panes + view->pane_count; shown++) {
        const aicsim_timeline_info *info = shown->run->info;
        // Waits that are never released begin at the very end, and need room for their labels.
        double margin = 1.01;
        for (uint32_t i = 0; i < info->finding_count; i++) {
            if (g_str_equal(info->findings[i]->kind, "deadlock")) {
                margin = 1.25;
            }
        }
        end_us = MAX(end_us, MAX(info->end_cycles, LEAST_SPAN_CYCLES) * margin / info->clock_mhz);
    }
    return (time_span){0, end_us};
}

time_span pick_span(const viewer *view, const pick *picked)
{
    double clock_mhz = view->panes[picked->pane].run->info->clock_mhz;
    return (time_span){picked->begin_cycles / clock_mhz, picked->end_cycles / clock_mhz};
}

float viewer_x_of(const viewer *view, double time_us)
{
    double x = (time_us - view->view.begin_us) / span_us(view->view) * view->time_area.width;
    return view->time_area.x + (float)CLAMP(x, -FAR_POINTS, view->time_area.width + FAR_POINTS);
}

double viewer_time_at(const viewer *view, float x)
{
    return view->view.begin_us + (double)(x - view->time_area.x) / view->time_area.width * span_us(view->view);
}

static double allowed_width_us(const viewer *view, double width_us)
{
    return fmin(fmax(width_us, LEAST_SPAN_CYCLES / view->panes[0].run->info->clock_mhz),
                viewer_whole_span(view).end_us);
}

void viewer_go_to(viewer *view, time_span goal)
{
    double width_us = allowed_width_us(view, span_us(goal));
    double begin_us = goal.begin_us + (span_us(goal) - width_us) / 2;
    begin_us = fmax(fmin(begin_us, viewer_whole_span(view).end_us - width_us), 0);
    view->goal = (time_span){begin_us, begin_us + width_us};
}

void viewer_frame(viewer *view, time_span shown)
{
    view->earlier_goal = view->goal;
    double margin_us = span_us(shown) / 4;
    viewer_go_to(view, (time_span){shown.begin_us - margin_us, shown.end_us + margin_us});
}

void viewer_zoom(viewer *view, double factor, float about_x)
{
    double share = (about_x - view->time_area.x) / view->time_area.width;
    share = share >= 0 && share <= 1 ? share : 0.5;
    double width_us = allowed_width_us(view, span_us(view->goal) / factor);
    double begin_us = view->goal.begin_us + share * (span_us(view->goal) - width_us);
    viewer_go_to(view, (time_span){begin_us, begin_us + width_us});
}

void viewer_pan(viewer *view, double share_of_width)
{
    double shift_us = share_of_width * span_us(view->goal);
    viewer_go_to(view, (time_span){view->goal.begin_us + shift_us, view->goal.end_us + shift_us});
}

void viewer_scroll(viewer *view, scroll_id id, float points)
{
    scroller *scrolled = &view->scrollers[id];
    scrolled->offset = fmaxf(fminf(scrolled->offset + points, scrolled->content_height - scrolled->area.height), 0);
}

bool viewer_glide(viewer *view, double seconds)
{
    double left = exp(-seconds / GLIDE_SECONDS);
    double begin_left_us = (view->view.begin_us - view->goal.begin_us) * left;
    double end_left_us = (view->view.end_us - view->goal.end_us) * left;
    bool gliding = fabs(begin_left_us) + fabs(end_left_us) > span_us(view->goal) / 1000;
    view->view =
        gliding ? (time_span){view->goal.begin_us + begin_left_us, view->goal.end_us + end_left_us} : view->goal;
    return gliding;
}

label viewer_duration_label(const viewer *view, int pane_index, double cycles)
{
    return view->in_cycles ? format_label("%s cycles", count_label(cycles).text)
                           : duration_label(cycles / view->panes[pane_index].run->info->clock_mhz);
}

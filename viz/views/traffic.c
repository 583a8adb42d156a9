// The bytes that all cores move to and from HBM, and those that L2 serves, over time.
#include "viz/views/parts.h"

#include <math.h>

enum { COLUMN_POINTS = 2 };

typedef struct {
    aicsim_timeline_traffic *bins;
    uint32_t count;
    double begin_cycles, step_cycles, step_us;
} sampled_traffic;

static sampled_traffic sample(const viewer *view, const stored_run *run)
{
    sampled_traffic sampled = {.count = (uint32_t)(view->time_area.width / COLUMN_POINTS) + 2};
    sampled.step_us = span_us(view->view) * COLUMN_POINTS / view->time_area.width;
    sampled.step_cycles = sampled.step_us * run->info->clock_mhz;
    sampled.begin_cycles = floor(view->view.begin_us / sampled.step_us) * sampled.step_cycles;
    sampled.bins = g_new(aicsim_timeline_traffic, sampled.count);
    aicsim_timeline_get_traffic(run->timeline, sampled.begin_cycles, sampled.step_cycles, sampled.bins, sampled.count);
    return sampled;
}

// The two parts of a bar, the lower first.
typedef struct {
    double bytes[2];
} stacked_bar;

typedef struct {
    const char *name, *tip;
    stacked_bar (*bar_of)(aicsim_timeline_traffic bin);
    colour inks[2];
} chart;

static stacked_bar hbm_bar(aicsim_timeline_traffic bin)
{
    return (stacked_bar){{bin.hbm_read_bytes, bin.hbm_write_bytes}};
}

static stacked_bar l2_bar(aicsim_timeline_traffic bin)
{
    return (stacked_bar){{bin.l2_hit_bytes, 0}};
}

static const chart hbm_chart = {
    "HBM",
    "HBM traffic of all cores: reads in blue, writes in orange. The figure is the top of the chart.",
    hbm_bar,
    {COLOUR_READ, COLOUR_WRITE}};
static const chart l2_chart = {"L2 hits",
                               "Bytes that L2 serves, over all cores. The figure is the top of the chart.",
                               l2_bar,
                               {COLOUR_DIM, COLOUR_DIM}};

// Over both runs, so that their charts share a scale.
static double peak_bytes(const viewer *view, const chart *shown)
{
    double peak = 0;
    for (int i = 0; i < view->pane_count; i++) {
        sampled_traffic sampled = sample(view, view->panes[i].run);
        for (uint32_t bin = 0; bin < sampled.count; bin++) {
            stacked_bar parts = shown->bar_of(sampled.bins[bin]);
            peak = fmax(peak, parts.bytes[0] + parts.bytes[1]);
        }
        g_free(sampled.bins);
    }
    return peak;
}

static void lay_out_chart(viewer *view, const stored_run *run, const sampled_traffic *sampled, const chart *shown,
                          box area)
{
    scene *out = &view->frame;
    double peak = peak_bytes(view, shown);
    bool is_quiet = peak < sampled->step_us;
    scene_fill(out, cut_top(&area, 1), COLOUR_BORDER);
    box name = cut_left(&area, GUTTER_WIDTH);
    scene_fill(out, name, COLOUR_PANEL);
    tip_on(view, name, shown->tip);
    name = box_inset(name, 7, 0);
    cut_left(&name, PAD - 7);
    scene_text(out, name, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, shown->name);
    scene_text(out, name, FONT_SMALL, COLOUR_DIM, ALIGN_RIGHT,
               is_quiet ? "none" : rate_label(peak, sampled->step_us).text);
    scene_fill(out, area, COLOUR_BACKGROUND);
    cut_right(&area, SCROLLBAR_WIDTH);
    box outer = scene_clip(out, area);
    lay_out_grid(view, area);
    scene_hotspot(out, area, ACTION_AXIS, 0);
    float left = viewer_x_of(view, sampled->begin_cycles / run->info->clock_mhz);
    double points_per_byte = (area.height - 3) / peak;
    for (uint32_t i = 0; i < sampled->count && !is_quiet; i++) {
        aicsim_timeline_traffic bin = sampled->bins[i];
        box bar = {left + (float)i * COLUMN_POINTS, area.y, COLUMN_POINTS, area.height};
        if (hovers(view, bar)) {
            g_string_printf(view->tip, "HBM reads %s\nHBM writes %s\nL2 hits %s",
                            rate_label(bin.hbm_read_bytes, sampled->step_us).text,
                            rate_label(bin.hbm_write_bytes, sampled->step_us).text,
                            rate_label(bin.l2_hit_bytes, sampled->step_us).text);
        }
        stacked_bar parts = shown->bar_of(bin);
        for (int part = 0; part < 2; part++) {
            float height = (float)(parts.bytes[part] * points_per_byte);
            if (height > 0.05F) {
                scene_fill(out, cut_bottom(&bar, height), colour_mix(COLOUR_BACKGROUND, shown->inks[part], 0.7));
            }
        }
    }
    out->clip = outer;
}

void lay_out_traffic(viewer *view, int pane_index, box area)
{
    const stored_run *run = view->panes[pane_index].run;
    sampled_traffic sampled = sample(view, run);
    lay_out_chart(view, run, &sampled, &hbm_chart, cut_top(&area, area.height / 2));
    lay_out_chart(view, run, &sampled, &l2_chart, area);
    g_free(sampled.bins);
}

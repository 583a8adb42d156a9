// The parts of the window. Each lays itself out in the area that it is given.
#pragma once

#include "viz/views/widgets.h"

// Left of the time axis, for the names of cores and lanes.
enum { GUTTER_WIDTH = 132 };

// --- bars.c ---

void lay_out_toolbar(viewer *view, box area);
void lay_out_status_bar(viewer *view, box area);
// "matmul on Ascend910B1, 18.03 µs"
label run_label(const stored_run *run);

// --- axis.c ---

void lay_out_overview(viewer *view, box area);
void lay_out_ruler(viewer *view, box area);
void lay_out_grid(viewer *view, box area);
// The dragged range and the marks, over the tracks.
void lay_out_spans(viewer *view, box area);
// The part of a row that a stretch of a run's time takes.
box box_of_cycles(const viewer *view, const stored_run *run, box row, double begin_cycles, double end_cycles);

// --- tracks.c, lane.c, arrows.c and traffic.c ---

void lay_out_tracks(viewer *view, int pane_index, box area);
// A lane of a folded core is thin, and has no labels.
void lay_out_lane(viewer *view, int pane_index, uint32_t core, aicsim_lane lane, box area, bool is_thin);
// Arrows, and the outlines of what is selected or at fault. `top` is where the pane's first row is.
void lay_out_arrows(viewer *view, int pane_index, float top);
void lay_out_traffic(viewer *view, int pane_index, box area);

// --- The panel ---

void lay_out_panel(viewer *view, box area);
void lay_out_details(viewer *view, box area);
void lay_out_source(viewer *view, box area);
void lay_out_memory(viewer *view, box area);
void lay_out_totals(viewer *view, box area);
void lay_out_findings(viewer *view, box area);
void lay_out_differences(viewer *view, box area);

// --- sweep.c, heat_map.c and help.c ---

void lay_out_sweep(viewer *view, box area);
void lay_out_heat_map(viewer *view, box area);
// Makes a cell or a row of the table stand for that point.
void offer_point(viewer *view, box area, size_t rank);
colour point_colour(const aicsim_sweep *sweep, size_t rank);
// How many times slower than the best a point must be to take the darkest colour.
double slowest_shaded_ratio(const aicsim_sweep *sweep);
float widest_value(scene *out, const aicsim_sweep_axis *axis);
void lay_out_help(viewer *view);

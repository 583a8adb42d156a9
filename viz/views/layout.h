#pragma once

#include "viz/control/viewer.h"

// Fills `view->frame` with what to draw and what can be clicked. The size is in points.
void viewer_layout(viewer *view, font_set *fonts, float width, float height);
// "matmul: aic(0) M asc_mmad #12 - aicsim": what is open, and what is selected in it.
label viewer_title(const viewer *view);

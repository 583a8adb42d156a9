// Colours. Those that carry meaning come from the palettes of Okabe and Ito, of Paul Tol, and from viridis, all made
// for colour-blind readers; none is the only sign of what it marks.
#pragma once

#include "aicsim/timeline.h"

typedef uint32_t colour; // 0xAARRGGBB

#define COLOUR_BACKGROUND 0xff16191fU
#define COLOUR_PANEL 0xff1d2129U
#define COLOUR_RAISED 0xff272c37U
#define COLOUR_HOVER 0xff333a48U
#define COLOUR_BORDER 0xff363d4aU
#define COLOUR_GRID 0xff242933U
#define COLOUR_TEXT 0xffdfe3eaU
#define COLOUR_DIM 0xff98a1b1U
#define COLOUR_FAINT 0xff7c8698U
#define COLOUR_WHITE 0xffffffffU
#define COLOUR_ACCENT 0xff7db8ffU
#define COLOUR_CHOSEN 0xff2b4568U
#define COLOUR_WAITING 0xff5b6577U
#define COLOUR_ERROR 0xffff7a45U
#define COLOUR_WARNING 0xfff0e442U
#define COLOUR_GOOD 0xff56b4e9U
#define COLOUR_READ 0xff56b4e9U
#define COLOUR_WRITE 0xffe69f00U
#define COLOUR_MARK 0xffcc79a7U

colour lane_colour(aicsim_lane lane);
// For the line of this rank by cycles.
colour line_colour(uint32_t rank);
// From 0, dark, to 1, bright.
colour heat_colour(double heat);
colour severity_colour(const char *severity);
// Dark or light, whichever can be read on it.
colour ink_on(colour background);

// `weight` of `over`, out of 256.
static inline colour colour_blend(colour under, colour over, uint32_t weight)
{
    uint32_t red_blue = (over & 0xff00ff) * weight + (under & 0xff00ff) * (256 - weight);
    uint32_t green = (over & 0xff00) * weight + (under & 0xff00) * (256 - weight);
    return 0xff000000 | ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

static inline colour colour_mix(colour under, colour over, double share)
{
    if (share >= 1) {
        return colour_blend(under, over, 256);
    }
    return colour_blend(under, over, share > 0 ? (uint32_t)(share * 256) : 0);
}

static inline colour colour_fade(colour opaque, double opacity)
{
    return (opaque & 0xffffff) | (uint32_t)(opacity * 255) << 24;
}

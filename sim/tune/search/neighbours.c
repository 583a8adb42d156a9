#include "sim/tune/search/state.h"

// A shard has whole cells of the two longest axes, so that it can still move along all the others.
static bool is_in_shard(const search *state, uint32_t point)
{
    const int *axes = state->long_axes;
    int row = axes[0] == axes[1] ? 0 : space_position(state->space, point, axes[1]);
    int cell = row * search_axis_length(state, axes[0]) + space_position(state->space, point, axes[0]);
    return shard_owns(state->work->record->shard, (uint32_t)cell);
}

GArray *point_list_create(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

void point_list_offer(GArray *points, const search *state, uint32_t point)
{
    for (guint i = 0; i < points->len; i++) {
        if (g_array_index(points, uint32_t, i) == point) {
            return;
        }
    }
    if (is_in_shard(state, point)) {
        g_array_append_val(points, point);
    }
}

// False if that is off the axis.
static bool step(const search *state, uint32_t *point, int axis, int steps)
{
    int position = space_position(state->space, *point, axis) + steps;
    if (position < 0 || position >= search_axis_length(state, axis)) {
        return false;
    }
    *point = space_move(state->space, *point, axis, position);
    return true;
}

static void offer_axis(const search *state, GArray *points, uint32_t centre, int axis)
{
    int length = search_axis_length(state, axis);
    int count = MIN(length, MOST_POINTS_OF_AN_AXIS);
    for (int i = 0; i < count; i++) {
        int position = (int)((int64_t)i * (length - 1) / MAX(count - 1, 1));
        point_list_offer(points, state, space_move(state->space, centre, axis, position));
    }
}

// The nearest value each way that is the shard's. On a long axis, also a few at growing distances.
static void offer_steps(const search *state, GArray *points, uint32_t centre, int axis)
{
    int longest_stride = MAX(1, search_axis_length(state, axis) / 8);
    for (int way = -1; way <= 1; way += 2) {
        uint32_t point = centre;
        for (int stride = 1; stride <= longest_stride && step(state, &point, axis, way * stride);) {
            if (is_in_shard(state, point)) {
                point_list_offer(points, state, point);
                stride *= 4;
            }
        }
    }
}

// Capacity often lets one size grow only if another shrinks.
static void offer_pairs(const search *state, GArray *points, uint32_t centre, int axis)
{
    static const int ways[][2] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    for (int other = 0; other < axis; other++) {
        for (size_t i = 0; i < G_N_ELEMENTS(ways) && state->is_numeric[axis] && state->is_numeric[other]; i++) {
            uint32_t point = centre;
            if (step(state, &point, axis, ways[i][0]) && step(state, &point, other, ways[i][1])) {
                point_list_offer(points, state, point);
            }
        }
    }
}

static uint32_t with_value_of(const search *state, uint32_t point, uint32_t other, int axis)
{
    return space_move(state->space, point, axis, space_position(state->space, other, axis));
}

// What has made the centre fast may do the same for sizes that the survey ran without it.
static void offer_mixtures(const search *state, GArray *points, uint32_t centre, uint32_t surveyed)
{
    uint32_t resized = with_value_of(state, centre, surveyed, state->long_axes[0]);
    point_list_offer(points, state, with_value_of(state, resized, surveyed, state->long_axes[1]));
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        if (!state->is_numeric[axis]) {
            surveyed = with_value_of(state, surveyed, centre, axis);
        }
    }
    point_list_offer(points, state, surveyed);
}

GArray *neighbours_of(const search *state, uint32_t centre, neighbourhood kind)
{
    GArray *points = point_list_create();
    if (kind == OTHER_SIZES) {
        for (guint i = 0; i < state->surveyed->len; i++) {
            offer_mixtures(state, points, centre, g_array_index(state->surveyed, uint32_t, i));
        }
        return points;
    }
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        if (kind == TWO_STEPS) {
            offer_pairs(state, points, centre, axis);
        } else if (kind == WHOLE_AXES || !state->is_numeric[axis]) {
            offer_axis(state, points, centre, axis);
        } else {
            offer_steps(state, points, centre, axis);
        }
    }
    return points;
}

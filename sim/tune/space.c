#include "sim/tune/space.h"

#include "sim/base/error.h"

#include <math.h>

void space_clear(sweep_space *space)
{
    for (int axis = 0; axis < space->axis_count; axis++) {
        g_free(space->axes[axis].name);
        g_ptr_array_unref(space->axes[axis].values);
    }
    space->axis_count = 0;
}

int space_find_axis(const sweep_space *space, const char *name)
{
    for (int axis = 0; axis < space->axis_count; axis++) {
        if (g_str_equal(space->axes[axis].name, name)) {
            return axis;
        }
    }
    return -1;
}

bool space_set_axis(sweep_space *space, const char *name, GPtrArray *values, char **error)
{
    int axis = space_find_axis(space, name);
    if (axis >= 0) {
        g_ptr_array_unref(space->axes[axis].values);
        space->axes[axis].values = values;
    } else if (space->axis_count < MAX_AXES) {
        space->axes[space->axis_count++] = (space_axis){g_strdup(name), values};
    } else {
        g_ptr_array_unref(values);
        return fail(error, "at most %d parameters can vary", MAX_AXES);
    }
    return true;
}

bool space_add_json(sweep_space *space, const cJSON *object, const cJSON *skipped, char **error)
{
    for (const cJSON *item = json_first(object); item; item = item->next) {
        if (cJSON_GetObjectItemCaseSensitive(skipped, item->string)) {
            continue;
        }
        GPtrArray *values = values_from_json(item, error);
        if (!values || !space_set_axis(space, item->string, values, error)) {
            return fail_within(error, "\"space\": \"%s\": ", item->string);
        }
    }
    return true;
}

cJSON *space_json(const sweep_space *space)
{
    cJSON *object = cJSON_CreateObject();
    for (const space_axis *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        cJSON *list = cJSON_AddArrayToObject(object, axis->name);
        for (guint i = 0; i < axis->values->len; i++) {
            cJSON_AddItemToArray(list, value_json(axis->values->pdata[i]));
        }
    }
    return object;
}

bool space_check_size(const sweep_space *space, char **error)
{
    double count = 1;
    g_autoptr(GString) factors = g_string_new(NULL);
    for (int axis = 0; axis < space->axis_count; axis++) {
        count *= space->axes[axis].values->len;
        g_string_append_printf(factors, "%s%u", axis > 0 ? " x " : "", space->axes[axis].values->len);
    }
    return count < POINT_LIMIT || fail(error, "the space has %.15g points (%s), and must have fewer than %d", count,
                                       factors->str, POINT_LIMIT);
}

static uint32_t points_after(const sweep_space *space, int axis)
{
    uint32_t count = 1;
    while (++axis < space->axis_count) {
        count *= space->axes[axis].values->len;
    }
    return count;
}

uint32_t space_point_count(const sweep_space *space)
{
    return points_after(space, -1);
}

int space_position(const sweep_space *space, uint32_t point, int axis)
{
    return (int)(point / points_after(space, axis) % space->axes[axis].values->len);
}

const char *space_value(const sweep_space *space, uint32_t point, int axis)
{
    return space->axes[axis].values->pdata[space_position(space, point, axis)];
}

uint32_t space_move(const sweep_space *space, uint32_t point, int axis, int position)
{
    return point + (uint32_t)(position - space_position(space, point, axis)) * points_after(space, axis);
}

// NaN for anything but a number.
static double number_of(const char *text)
{
    g_autoptr(cJSON) value = value_json(text);
    return cJSON_GetNumberValue(value);
}

bool axis_is_numeric(const space_axis *axis)
{
    for (guint i = 0; i < axis->values->len; i++) {
        if (isnan(number_of(axis->values->pdata[i]))) {
            return false;
        }
    }
    return true;
}

static int ascending(const void *first, const void *second)
{
    double a = number_of(*(char *const *)first);
    double b = number_of(*(char *const *)second);
    return (a > b) - (a < b);
}

void axis_sort(space_axis *axis)
{
    if (axis_is_numeric(axis)) {
        g_ptr_array_sort(axis->values, ascending);
    }
}

int axis_find(const space_axis *axis, const cJSON *value)
{
    g_autofree char *text = value ? value_text(value) : g_strdup("null");
    guint position = 0;
    return g_ptr_array_find_with_equal_func(axis->values, text, g_str_equal, &position) ? (int)position : -1;
}

void axis_include(space_axis *axis, const cJSON *value)
{
    if (axis_find(axis, value) < 0) {
        g_ptr_array_add(axis->values, value_text(value));
    }
}

int axis_nearest(const space_axis *axis, const cJSON *value)
{
    int found = axis_find(axis, value);
    if (found >= 0) {
        return found;
    }
    guint nearest = 0;
    double least = INFINITY;
    for (guint i = 0; i < axis->values->len; i++) {
        double distance = fabs(number_of(axis->values->pdata[i]) - cJSON_GetNumberValue(value));
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return (int)nearest;
}

bool shard_parse(const char *text, sweep_shard *shard, char **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 number = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, count, &number, NULL)) {
        return fail(error, "a shard is I/N, with I from 1 to N and N at most %d, not \"%s\"", MAX_SHARDS, text);
    }
    *shard = (sweep_shard){(int)number, (int)count};
    return true;
}

bool shard_owns(sweep_shard shard, uint32_t position)
{
    uint32_t count = (uint32_t)shard.count;
    return (position + position / count + 1) % count == (uint32_t)shard.number % count;
}

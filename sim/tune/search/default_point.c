// The space of a tune.
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/tune/settings.h"

// A parameter that --set fixes is not searched, and --vary replaces what the case declares for it.
static bool add_declared_axes(exploration *work, const cJSON *fixed)
{
    const cJSON *declared = json_member(work->request->definition->root, "space");
    sweep_space *space = &work->record->space;
    g_autoptr(cJSON) taken = space_json(space);
    for (const cJSON *key = json_first(fixed); key; key = key->next) {
        cJSON_AddTrueToObject(taken, key->string);
    }
    const char *name = work->record->name;
    if (!space_add_json(space, declared, taken, &work->error) || !space_check_size(space, &work->error)) {
        return fail_within(&work->error, "%s: ", name);
    }
    if (space->axis_count == 0 && json_first(declared)) {
        return fail(&work->error, "%s: --set fixes every parameter of its \"space\": nothing is left to search", name);
    }
    return space->axis_count > 0 ||
           fail(&work->error,
                "%s declares no space: add one, such as \"space\": {\"TILE\": \"512:8192:512\"}, or give --vary", name);
}

// A host step that does not compile, or a problem that makes no sense, is not worth a search for a point that fits.
static bool check_refusal_depends_on_point(exploration *work, const char *refusal)
{
    enum { SAMPLE_POINTS = 64 };
    uint32_t point_count = space_point_count(&work->record->space);
    uint32_t count = MIN(point_count, SAMPLE_POINTS);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    point_preview samples[SAMPLE_POINTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        samples[i].point = count == point_count ? i : (uint32_t)g_rand_int_range(random, 0, (gint32)point_count);
    }
    bool goes_on = exploration_preview(work, samples, count);
    bool depends = false;
    for (uint32_t i = 0; i < count; i++) {
        depends = depends || g_strcmp0(samples[i].refusal, refusal) != 0;
        preview_clear(&samples[i]);
    }
    return goes_on && (depends || fail(&work->error, "%s", refusal));
}

// The case as it stands joins the space, so that tuning never loses time. Only --vary keeps it out.
static bool add_default_point(exploration *work, int varied_count)
{
    sweep_space *space = &work->record->space;
    point_preview start = {.open_axes = UINT32_MAX};
    bool goes_on =
        exploration_preview(work, &start, 1) && (!start.refusal || check_refusal_depends_on_point(work, start.refusal));
    bool is_inside = start.chosen != NULL;
    uint32_t point = 0;
    for (int i = 0; i < space->axis_count; i++) {
        space_axis *axis = &space->axes[i];
        const cJSON *value = json_member(start.chosen, axis->name);
        uint64_t grown_count = (uint64_t)space_point_count(space) / axis->values->len * (axis->values->len + 1);
        if (value && i >= varied_count && grown_count < POINT_LIMIT) {
            axis_include(axis, value);
        }
        axis_sort(axis);
        int position = axis_find(axis, value);
        is_inside = is_inside && position >= 0;
        point = point * axis->values->len + (uint32_t)MAX(position, 0);
    }
    work->record->default_point = is_inside ? (int64_t)point : -1;
    preview_clear(&start);
    return goes_on;
}

// Or -1 if the suggestion lacks an axis. The space may lack a value, which was another problem's default.
static int64_t find_suggested_point(const sweep_space *space, const cJSON *suggestion)
{
    uint32_t point = 0;
    for (int axis = 0; axis < space->axis_count; axis++) {
        const cJSON *value = json_member(suggestion, space->axes[axis].name);
        if (!value) {
            return -1;
        }
        point = space_move(space, point, axis, axis_nearest(&space->axes[axis], value));
    }
    return point;
}

bool tune_complete_space(const aicsim_tuner *tuner, exploration *work)
{
    if (!add_declared_axes(work, tuner->fixed) || !add_default_point(work, tuner->varied.axis_count)) {
        return false;
    }
    work->record->suggested_point = find_suggested_point(&work->record->space, tuner->suggestion);
    return true;
}

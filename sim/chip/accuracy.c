#include "sim/chip/accuracy.h"

#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/names.h"

#include <math.h>

const char *const workload_kind_names[KIND_COUNT + 1] = {
    [KIND_MATMUL] = "matmul",         [KIND_LARGE_MATMUL] = "large-matmul",
    [KIND_SKINNY] = "skinny",         [KIND_SHORT_K] = "short-k",
    [KIND_SPLIT_K] = "split-k",       [KIND_PITCH] = "pitch",
    [KIND_CROSS_CORE] = "cross-core", [KIND_VECTOR] = "vector",
    [KIND_STREAMING] = "streaming",   [KIND_TRANSFER] = "transfer",
    [KIND_SCALAR] = "scalar",
};

static bool read_error(const cJSON *object, error_figures *read, char **error)
{
    *read = (error_figures){true, NAN, NAN};
    if (!json_get_number(object, "mean_error", 0, &read->mean, error) ||
        !json_get_number(object, "worst_error", 0, &read->worst, error)) {
        return false;
    }
    return (!isnan(read->mean) && !isnan(read->worst)) || fail(error, "expected \"mean_error\" and \"worst_error\"");
}

bool accuracy_read(const cJSON *object, model_accuracy *accuracy, char **error)
{
    *accuracy = (model_accuracy){0};
    for (const cJSON *item = json_first(object); item; item = item->next) {
        if (!cJSON_IsObject(item)) {
            continue;
        }
        int kind = name_position(workload_kind_names, item->string);
        if (kind < 0) {
            return fail_unknown_name(error, "kind of kernel", item->string, workload_kind_names);
        }
        if (!read_error(item, &accuracy->kinds[kind], error)) {
            return fail_within(error, "\"%s\": ", item->string);
        }
    }
    return read_error(object, &accuracy->all, error);
}

static cJSON *error_json(error_figures figures)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "mean_error", figures.mean);
    cJSON_AddNumberToObject(object, "worst_error", figures.worst);
    return object;
}

cJSON *accuracy_json(const model_accuracy *accuracy)
{
    cJSON *object = error_json(accuracy->all);
    for (workload_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (accuracy->kinds[kind].is_measured) {
            cJSON_AddItemToObject(object, workload_kind_names[kind], error_json(accuracy->kinds[kind]));
        }
    }
    return object;
}

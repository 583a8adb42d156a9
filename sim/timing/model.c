#include "sim/timing/state.h"

timing_model *timing_model_create(const aicsim_platform *platform, char **error)
{
    timing_constants constants;
    if (!timing_constants_read(&constants, platform, error)) {
        return NULL;
    }
    timing_model *model = g_new(timing_model, 1);
    *model =
        (timing_model){constants, g_hash_table_new(g_str_hash, g_str_equal),
                       l2_create(constants.hardware.l2_bytes, (int)constants.value[L2_WAYS]), chip_accuracy(platform)};
    int count = 0;
    const chip_constant *rates = chip_constants(platform, &count);
    for (int i = 0; i < count; i++) {
        if (rates[i].value > 0) {
            g_hash_table_insert(model->rates, (void *)rates[i].name, (void *)&rates[i]);
        }
    }
    return model;
}

void timing_model_destroy(timing_model *model)
{
    if (model != NULL) {
        g_hash_table_unref(model->rates);
        l2_destroy(model->l2);
        g_free(model);
    }
}

int timing_model_queue_depth(const timing_model *model)
{
    return (int)model->constants.value[QUEUE_DEPTH];
}

#include "sim/run/cube_tilings.h"

#include "lib/matmul_check.h"
#include "lib/matmul_fields.h"
#include "sim/base/json.h"
#include "sim/run/resources.h"

enum { MOST_TILINGS = 8 };

static const char *chooser_of(const TCubeTiling *tiling)
{
    if (tiling->depthBL1CacheUB == matmul_signature(tiling)) {
        return "planner";
    }
    return matmul_is_signature(tiling->depthBL1CacheUB) ? "planner_then_user" : "user";
}

// Cores often clip the shape in their own copy, and that makes no other tiling.
static bool is_same_but_for_shape(const cJSON *fields, const TCubeTiling *tiling)
{
    for (int i = offsetof(TCubeTiling, baseM) / sizeof(int32_t); i < MATMUL_FIELD_COUNT; i++) {
        const cJSON *field = json_member(fields, matmul_field_name(i));
        if (field && field->valueint != matmul_field(tiling, i)) {
            return false;
        }
    }
    return true;
}

static void note(aicsim_result *result, const TCubeTiling *tiling, const char *chooser)
{
    if (!result->cube_tilings) {
        result->cube_tilings = cJSON_CreateArray();
    }
    for (const cJSON *known = json_first(result->cube_tilings); known; known = known->next) {
        if (is_same_but_for_shape(json_member(known, "fields"), tiling)) {
            return;
        }
    }
    if (cJSON_GetArraySize(result->cube_tilings) == MOST_TILINGS) {
        return;
    }
    cJSON *noted = json_append_object(result->cube_tilings);
    cJSON_AddStringToObject(noted, "chosen_by", chooser);
    cJSON *fields = cJSON_AddObjectToObject(noted, "fields");
    for (int i = 0; i < MATMUL_FIELD_COUNT; i++) {
        if (i != MATMUL_SIGNATURE_FIELD) {
            cJSON_AddNumberToObject(fields, matmul_field_name(i), matmul_field(tiling, i));
        }
    }
}

void cube_tilings_add_host_steps(aicsim_result *result, const void *tiling)
{
    if (tiling && !result->cube_tilings) {
        note(result, tiling, "host_step");
    }
}

const char *cube_tilings_judge(aicsim_result *result, const void *given, const void *used, const void *config)
{
    note(result, given, chooser_of(given));
    MatmulPlan plan = {*(const TCubeTiling *)used, *(const MatmulConfig *)config, {.k = 1}};
    plan.tiling.usedCoreNum = 1; // only the kernel's own code reads it
    const MatmulChip chip = {
        .cores = 1,
        .l1_bytes = (int64_t)result->chip.memory_bytes[ISA_L1],
        .l0a_bytes = (int64_t)result->chip.memory_bytes[ISA_L0A],
        .l0b_bytes = (int64_t)result->chip.memory_bytes[ISA_L0B],
        .l0c_bytes = (int64_t)result->chip.memory_bytes[ISA_L0C],
        .bias_table_bytes = (int64_t)result->chip.memory_bytes[ISA_BT],
        .scale_table_bytes = (int64_t)result->chip.memory_bytes[ISA_FB],
    };
    MatmulVerdict verdict = {0};
    if (matmul_check_object(&plan, &chip, &verdict)) {
        return NULL;
    }
    matmul_respell_fields(verdict.reason);
    return g_string_chunk_insert(result->resources->names, verdict.reason);
}

// A template tiling key packs the values of a kernel's template parameters, the first in the lowest bits.
#include "aicsim/template_words.h"
#include "sim/base/error.h"
#include "sim/project/state.h"

#include <inttypes.h>

enum { MOST_RANGE_VALUES = 1 << 16 };

// `next` points to the count of ranges, which their ends follow. Returns what comes after those.
static const int64_t *add_ranges(GArray *values, const int64_t *next, const int64_t *end)
{
    int64_t range_count = *next++;
    for (int64_t range = 0; range < range_count && end - next >= 2; range++) {
        for (int64_t value = next[0]; value <= next[1] && values->len < MOST_RANGE_VALUES; value++) {
            g_array_append_val(values, value);
        }
        next += 2;
    }
    return next;
}

// A UINT is written as its mode, then any ranges, then single values.
static GArray *list_values(const aicsim_template_parameter *parameter)
{
    GArray *values = g_array_new(false, false, sizeof(int64_t));
    const int64_t *next = parameter->values.values, *end = next + parameter->values.count;
    if (parameter->kind == AICSIM_TEMPLATE_UINT && next < end) {
        int64_t mode = *next++;
        if (mode != ASCENDC_TPL_UI_LIST && next < end) {
            next = add_ranges(values, next, end);
        }
    }
    return g_array_append_vals(values, next, (guint)(end - next));
}

// Or -1.
static int position_of(const aicsim_template_parameter *parameter, uint64_t value)
{
    g_autoptr(GArray) values = list_values(parameter);
    for (guint i = 0; i < values->len; i++) {
        if ((uint64_t)g_array_index(values, int64_t, i) == value) {
            return (int)i;
        }
    }
    return -1;
}

static bool allows(const aicsim_template_parameter *parameter, uint64_t value)
{
    bool follows_operand = parameter->kind != AICSIM_TEMPLATE_UINT && parameter->values.count > 0 &&
                           parameter->values.values[0] >= ASCENDC_TPL_INPUT(0);
    return follows_operand || position_of(parameter, value) >= 0;
}

bool aicsim_template_key(const aicsim_template_list *declared, const uint64_t *values, size_t count, uint64_t *key,
                         char **error)
{
    if (count != declared->count) {
        return fail(error, "it has %zu values, but ASCENDC_TPL_ARGS_DECL has %zu parameters", count, declared->count);
    }
    uint64_t packed = 0;
    unsigned used_bits = 0;
    for (size_t i = 0; i < count; i++) {
        const aicsim_template_parameter *parameter = &declared->parameters[i];
        if (!allows(parameter, values[i])) {
            return fail(error, "%s is %" PRIu64 ", which ASCENDC_TPL_ARGS_DECL does not list", parameter->name,
                        values[i]);
        }
        uint64_t code =
            parameter->kind == AICSIM_TEMPLATE_UINT ? (uint64_t)position_of(parameter, values[i]) : values[i];
        if (parameter->bits == 0 || used_bits + parameter->bits > 64 || g_bit_storage(code) > parameter->bits) {
            return fail(error, "%s does not fit its %u bits of the 64-bit key", parameter->name, parameter->bits);
        }
        packed |= code << used_bits;
        used_bits += parameter->bits;
    }
    *key = packed;
    return true;
}

static uint64_t take_low_bits(uint64_t *key, unsigned bits)
{
    uint64_t low = bits < 64 ? *key % (UINT64_C(1) << bits) : *key;
    *key = bits < 64 ? *key >> bits : 0;
    return low;
}

static bool unpack(const aicsim_template_list *declared, uint64_t key, uint64_t *values)
{
    for (size_t i = 0; i < declared->count; i++) {
        const aicsim_template_parameter *parameter = &declared->parameters[i];
        values[i] = take_low_bits(&key, parameter->bits);
        if (parameter->kind == AICSIM_TEMPLATE_UINT) {
            g_autoptr(GArray) listed = list_values(parameter);
            if (values[i] >= listed->len) {
                return false;
            }
            values[i] = (uint64_t)g_array_index(listed, int64_t, values[i]);
        }
    }
    return key == 0;
}

static bool selects(const aicsim_template_list *selection, const aicsim_template_list *declared, const uint64_t *values)
{
    for (const aicsim_template_parameter *chosen = selection->parameters;
         chosen < selection->parameters + selection->count; chosen++) {
        for (size_t i = 0; i < declared->count; i++) {
            if (g_str_equal(declared->parameters[i].name, chosen->name) && !allows(chosen, values[i])) {
                return false;
            }
        }
    }
    return true;
}

// What a selection says beside the template's arguments.
static void take_settings(const aicsim_template_list *selection, template_instance *instance)
{
    for (const aicsim_template_parameter *chosen = selection->parameters;
         chosen < selection->parameters + selection->count; chosen++) {
        if (chosen->kind == AICSIM_TEMPLATE_KERNEL_TYPE && !*chosen->name) {
            instance->kernel_type = (int)chosen->values.values[0];
        } else if (chosen->kind == AICSIM_TEMPLATE_DETERMINISTIC) {
            instance->is_deterministic = chosen->values.values[0];
        } else if (chosen->kind == AICSIM_TEMPLATE_STRUCT) {
            instance->tiling_struct = chosen->name;
        }
    }
}

static void write_arguments(const aicsim_template_list *declared, const uint64_t *values, template_instance *instance)
{
    for (size_t i = 0; i < declared->count; i++) {
        aicsim_template_kind kind = declared->parameters[i].kind;
        const char *type = kind == AICSIM_TEMPLATE_TYPE ? cann_type_kernel_name((int32_t)values[i]) : NULL;
        g_string_append(instance->arguments, i ? ", " : "<");
        if (type) {
            g_string_append(instance->arguments, type);
        } else {
            g_string_append_printf(instance->arguments, "%" PRIu64, values[i]);
        }
        if (kind == AICSIM_TEMPLATE_KERNEL_TYPE) {
            instance->kernel_type = (int)values[i];
        }
    }
    g_string_append_c(instance->arguments, '>');
}

bool template_instantiate(const aicsim_template_keys *keys, uint64_t key, template_instance *instance, char **reason)
{
    g_autofree uint64_t *values = g_new(uint64_t, keys->declared.count);
    if (!unpack(&keys->declared, key, values)) {
        return fail(reason,
                    "no instance of the kernel takes tiling key %" PRIu64
                    ": its values are not among those of ASCENDC_TPL_ARGS_DECL",
                    key);
    }
    write_arguments(&keys->declared, values, instance);
    for (size_t i = 0; i < keys->selection_count; i++) {
        if (selects(&keys->selections[i], &keys->declared, values)) {
            take_settings(&keys->selections[i], instance);
            return true;
        }
    }
    return fail(reason, "no instance of the kernel takes tiling key %" PRIu64 ": ASCENDC_TPL_SEL does not list %s", key,
                instance->arguments->str);
}

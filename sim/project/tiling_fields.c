// Tiling data by the names of its fields: for the report, for overrides, and as the structs that the kernel sees.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/dtype.h"
#include "sim/project/state.h"

#include <inttypes.h>

static const aicsim_tiling_layout *find_registered(const aicsim_operator *definition, const char *registered_as)
{
    for (size_t i = 0; i < definition->layout_count; i++) {
        if (g_str_equal(definition->layouts[i].registered_as, registered_as)) {
            return &definition->layouts[i];
        }
    }
    return NULL;
}

const aicsim_tiling_layout *fields_registered_layout(const aicsim_operator *definition, const uint64_t *key)
{
    g_autofree char *keyed = key ? g_strdup_printf("%s_%" PRIu64, definition->type, *key) : NULL;
    const aicsim_tiling_layout *layout = keyed ? find_registered(definition, keyed) : NULL;
    return layout ? layout : find_registered(definition, definition->type);
}

size_t fields_capacity_bytes(const aicsim_operator *definition)
{
    g_autofree char *keyed = g_strconcat(definition->type, "_", NULL);
    size_t capacity_bytes = definition->most_tiling_bytes;
    for (size_t i = 0; i < definition->layout_count; i++) {
        const aicsim_tiling_layout *layout = &definition->layouts[i];
        if (g_str_equal(layout->registered_as, definition->type) || g_str_has_prefix(layout->registered_as, keyed)) {
            capacity_bytes = MAX(capacity_bytes, layout->size_bytes);
        }
    }
    return capacity_bytes;
}

static const char *last_part(const char *path, char separator)
{
    const char *last = strrchr(path, separator);
    return last ? last + 1 : path;
}

static bool is_within(const aicsim_tiling_field *field, size_t size_bytes)
{
    return field->offset_bytes + MAX(field->array_length, 1) * aicsim_dtype_bytes(field->dtype) <= size_bytes;
}

static aicsim_value element_value(aicsim_dtype dtype, const uint8_t *element)
{
    aicsim_value value = {.kind = aicsim_dtype_is_float(dtype) ? AICSIM_VALUE_FLOAT : AICSIM_VALUE_INT};
    uint64_t aligned = 0; // a packed struct's fields are not
    memcpy(&aligned, element, aicsim_dtype_bytes(dtype));
    aicsim_to_doubles(dtype, &aligned, 1, &value.number);
    if (value.kind == AICSIM_VALUE_INT) {
        value.integer = aicsim_dtype_bytes(dtype) == sizeof aligned ? (int64_t)aligned : (int64_t)value.number;
    }
    return value;
}

static aicsim_value field_value(aicsim_context *context, const aicsim_tiling_field *field, const uint8_t *data)
{
    const uint8_t *first = data + field->offset_bytes;
    if (field->array_length == 0) {
        return element_value(field->dtype, first);
    }
    aicsim_value *items = context_reserve(context, field->array_length, sizeof *items);
    for (size_t i = 0; i < field->array_length; i++) {
        items[i] = element_value(field->dtype, first + i * aicsim_dtype_bytes(field->dtype));
    }
    return (aicsim_value){.kind = AICSIM_VALUE_LIST, .count = field->array_length, .items = items};
}

cJSON *fields_json(aicsim_context *context, const aicsim_tiling_layout *layout, const uint8_t *data, size_t size_bytes)
{
    cJSON *root = cJSON_CreateObject();
    for (size_t i = 0; layout && i < layout->field_count; i++) {
        const aicsim_tiling_field *field = &layout->fields[i];
        g_auto(GStrv) parts = g_strsplit(field->path, ".", -1);
        cJSON *parent = root;
        for (char **part = parts; part[1]; part++) {
            parent = json_member(parent, *part);
        }
        if (field->struct_name) {
            json_set(parent, last_part(field->path, '.'), cJSON_CreateObject());
        } else if (is_within(field, size_bytes)) {
            aicsim_value value = field_value(context, field, data);
            json_set(parent, last_part(field->path, '.'), value_to_json(&value));
        }
    }
    return root;
}

// By its whole path, or by a last part that only one field has.
static const aicsim_tiling_field *find_field(const aicsim_tiling_layout *layout, size_t size_bytes, const char *name,
                                             char **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GPtrArray) near_paths = g_ptr_array_new_null_terminated(1, NULL, true);
    const aicsim_tiling_field *found = NULL;
    for (const aicsim_tiling_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->struct_name || !is_within(field, size_bytes)) {
            continue;
        }
        if (g_str_equal(field->path, name)) {
            return field;
        }
        g_ptr_array_add(paths, (char *)field->path);
        if (g_str_equal(last_part(field->path, '.'), name)) {
            g_ptr_array_add(near_paths, (char *)field->path);
            found = field;
        }
    }
    if (near_paths->len > 1) {
        g_autofree char *all = g_strjoinv(", ", (char **)near_paths->pdata);
        fail(error, "several tiling fields are named \"%s\": write one of %s", name, all);
        return NULL;
    }
    if (!found) {
        fail_unknown_name(error, "tiling field", name, (const char **)paths->pdata);
    }
    return found;
}

static bool store_element(const cJSON *item, aicsim_dtype dtype, uint8_t *element, char **error)
{
    long double value;
    if (!case_read_element(item, dtype, &value, error)) {
        return false;
    }
    uint64_t aligned = 0;
    dtype_store(dtype, value, &aligned);
    memcpy(element, &aligned, aicsim_dtype_bytes(dtype));
    return true;
}

static bool store_field(const cJSON *item, const aicsim_tiling_field *field, uint8_t *data, char **error)
{
    uint8_t *element = data + field->offset_bytes;
    if (field->array_length == 0) {
        return store_element(item, field->dtype, element, error);
    }
    if (!cJSON_IsArray(item) || (size_t)cJSON_GetArraySize(item) != field->array_length) {
        g_autofree char *expected = g_strdup_printf("a list of %zu numbers", field->array_length);
        return json_fail_expected(item, expected, error);
    }
    for (const cJSON *number = item->child; number; number = number->next) {
        if (!store_element(number, field->dtype, element, error)) {
            return fail_within(error, "\"%s\": ", item->string);
        }
        element += aicsim_dtype_bytes(field->dtype);
    }
    return true;
}

bool fields_override(aicsim_context *context, const aicsim_tiling_layout *layout, uint8_t *data, size_t size_bytes,
                     char **error)
{
    for (const cJSON *item = json_first(json_member(context->owner->root, "params")); item; item = item->next) {
        if (!g_str_has_prefix(item->string, TILING_PREFIX)) {
            continue;
        }
        if (!layout) {
            return fail(error, "\"%s\": the tiling data is plain bytes, with no struct to name its fields",
                        item->string);
        }
        const aicsim_tiling_field *field = find_field(layout, size_bytes, item->string + strlen(TILING_PREFIX), error);
        if (!field || (!cJSON_IsNull(item) && !store_field(item, field, data, error))) {
            return false;
        }
        context_add_attribute(context, item->string, field_value(context, field, data));
    }
    return true;
}

static const aicsim_tiling_layout *find_named(const aicsim_operator *definition, const char *name)
{
    for (size_t i = 0; i < definition->layout_count; i++) {
        if (g_str_equal(last_part(definition->layouts[i].name, ':'), last_part(name, ':'))) {
            return &definition->layouts[i];
        }
    }
    return NULL;
}

// A member struct that is not registered is one of the library's, which the kernel's headers declare.
static void declare(const aicsim_operator *definition, const aicsim_tiling_layout *layout, GHashTable *declared,
                    GString *text)
{
    const char *name = last_part(layout->name, ':');
    if (!g_hash_table_add(declared, (char *)name)) {
        return;
    }
    g_autoptr(GString) members = g_string_new(NULL);
    for (const aicsim_tiling_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (strchr(field->path, '.')) {
            continue;
        }
        if (field->struct_name) {
            const aicsim_tiling_layout *member = find_named(definition, field->struct_name);
            if (member) {
                declare(definition, member, declared, text);
            }
            g_string_append_printf(members, "alignas(8) %s %s; ", last_part(field->struct_name, ':'), field->path);
        } else if (field->array_length) {
            g_string_append_printf(members, "%s %s[%zu]; ", aicsim_dtype_c_name(field->dtype), field->path,
                                   field->array_length);
        } else {
            g_string_append_printf(members, "%s %s; ", aicsim_dtype_c_name(field->dtype), field->path);
        }
    }
    g_string_append_printf(text, "struct alignas(8) %s { %s}; ", name, members->str);
}

char *fields_declarations(const aicsim_operator *definition)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < definition->layout_count; i++) {
        declare(definition, &definition->layouts[i], declared, text);
    }
    const aicsim_tiling_layout *usual = fields_registered_layout(definition, NULL);
    if (usual) {
        g_string_append_printf(text, "using aicsim_default_tiling = %s;", last_part(usual->name, ':'));
    }
    return g_string_free(text, false);
}

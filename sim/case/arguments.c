// The "args" and "tensors" of a case file, turned into a context's tensors and arguments.
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/case/dtype.h"
#include "sim/case/tensor_file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

static bool fail_under_key(const cJSON *item, char **error)
{
    if (item->string) {
        fail_within(error, "\"%s\": ", item->string);
    }
    return false;
}

static bool substitute_within(cJSON *parent, const cJSON *params, char **error)
{
    for (cJSON *item = parent->child; item; item = item->next) {
        if (!cJSON_IsString(item) || *item->valuestring != '$') {
            if (!substitute_within(item, params, error)) {
                return fail_under_key(item, error);
            }
            continue;
        }
        if (!case_require_param(params, item->valuestring + 1, error)) {
            return fail_under_key(item, error);
        }
        cJSON *value = cJSON_Duplicate(cJSON_GetObjectItemCaseSensitive(params, item->valuestring + 1), true);
        cJSON_free(value->string);
        value->string = g_steal_pointer(&item->string);
        cJSON_ReplaceItemViaPointer(parent, item, value);
        item = value;
    }
    return true;
}

cJSON *case_substitute(const cJSON *object, const cJSON *params, char **error)
{
    g_autoptr(cJSON) copy = cJSON_Duplicate(object, true);
    return substitute_within(copy, params, error) ? g_steal_pointer(&copy) : NULL;
}

// Decimal or hexadecimal, with all of its 64 bits, which a double would not keep.
static bool parse_integer(const char *text, long double *value)
{
    bool is_negative = *text == '-';
    const char *digits = is_negative ? text + 1 : text;
    char *end;
    errno = 0;
    long double magnitude = (long double)g_ascii_strtoull(digits, &end, g_str_has_prefix(digits, "0x") ? 16 : 10);
    *value = is_negative ? -magnitude : magnitude;
    return errno == 0 && *end == '\0' && g_ascii_isdigit(*digits);
}

static bool parse_float(const char *text, long double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0';
}

// A string holds what a JSON number cannot: hexadecimal, "inf" and "nan".
static bool read_number(const cJSON *item, long double *value, char **error)
{
    if (cJSON_IsBool(item)) {
        *value = cJSON_IsTrue(item);
        return true;
    }
    if (cJSON_IsNumber(item) && !json_long_integer(item)) {
        *value = item->valuedouble;
        return true;
    }
    const char *text = item->valuestring ? item->valuestring : "";
    return parse_integer(text, value) || parse_float(text, value) || json_fail_expected(item, "a number", error);
}

bool case_read_element(const cJSON *item, aicsim_dtype dtype, long double *value, char **error)
{
    if (!read_number(item, value, error)) {
        return false;
    }
    if (!dtype_accepts(dtype, *value)) {
        g_autofree char *expected = g_strdup_printf("a value that %s can hold", aicsim_dtype_name(dtype));
        return json_fail_expected(item, expected, error);
    }
    bool was_rounded = json_is_float(item) && !json_is_integer(item) && !aicsim_dtype_is_float(dtype);
    return !was_rounded ||
           json_fail_expected(item, "an integer of more than 53 bits to be written with all its digits", error);
}

static bool start_values(aicsim_context *context, context_tensor *tensor, const cJSON *list, char **error)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != tensor->visible.element_count) {
        g_autofree char *expected = g_strdup_printf("a list of %" PRId64 " numbers", tensor->visible.element_count);
        return json_fail_expected(list, expected, error);
    }
    char *element = tensor_start_data(context, tensor, error);
    for (const cJSON *item = list->child; element && item; item = item->next) {
        long double value;
        if (!case_read_element(item, tensor->visible.dtype, &value, error)) {
            return fail_within(error, "\"values\": ");
        }
        dtype_store(tensor->visible.dtype, value, element);
        element += aicsim_dtype_bytes(tensor->visible.dtype);
    }
    return element != NULL;
}

// Only a path that came from a parameter is still relative.
bool case_read_path(aicsim_context *context, const cJSON *options, const char *key, const char **path, char **error)
{
    const char *given = NULL;
    if (!json_get_string(options, key, &given, error)) {
        return false;
    }
    if (given) {
        g_autofree char *folder = g_path_get_dirname(context->owner->path);
        g_autofree char *beside_case = g_build_filename(folder, given, NULL);
        *path = context_intern(context, g_path_is_absolute(given) || !*given ? given : beside_case);
    }
    return true;
}

static int count_start_keys(const cJSON *options)
{
    static const char *const keys[] = {TENSOR_START_KEYS};
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (json_member(options, keys[i])) {
            count++;
        }
    }
    return count;
}

static bool apply_start(aicsim_context *context, context_tensor *tensor, const cJSON *options, char **error)
{
    const cJSON *range = json_member(options, "random"), *fill = json_member(options, "fill");
    const cJSON *values = json_member(options, "values");
    const char *path = NULL;
    if (!case_read_path(context, options, "file", &path, error)) {
        return false;
    }
    if (count_start_keys(options) > 1) {
        return fail(error,
                    "initial contents come from one of \"file\", \"random\", \"fill\" and \"values\", not several");
    }

    if (range) {
        if (!cJSON_IsArray(range) || cJSON_GetArraySize(range) != 2 || !cJSON_IsNumber(range->child) ||
            !cJSON_IsNumber(range->child->next)) {
            return json_fail_expected(range, "[low, high]", error);
        }
        return tensor_start_random(tensor, range->child->valuedouble, range->child->next->valuedouble, error);
    }
    long double value;
    if (fill) {
        return case_read_element(fill, tensor->visible.dtype, &value, error) && tensor_start_fill(tensor, value, error);
    }
    if (values) {
        return start_values(context, tensor, values, error);
    }
    return !path || tensor_start_file(context, tensor, path, error);
}

static bool apply_comparison(aicsim_context *context, context_tensor *tensor, const cJSON *options, char **error)
{
    plan_tolerance *tolerance = &tensor->tolerance;
    tensor->has_own_atol |= json_member(options, "atol") || json_member(options, "eps");
    bool has_rtol_or_atol = json_member(options, "rtol") || json_member(options, "atol");
    if (has_rtol_or_atol && json_member(options, "eps")) {
        return fail(error, "\"eps\" takes the place of \"rtol\" and \"atol\": give one or the other");
    }
    if (has_rtol_or_atol) {
        tolerance->eps = -1;
    }
    int64_t max_wrong = (int64_t)tolerance->max_wrong;
    if (!json_get_number(options, "rtol", 0, &tolerance->rtol, error) ||
        !json_get_number(options, "atol", 0, &tolerance->atol, error) ||
        !json_get_number(options, "eps", 0, &tolerance->eps, error) ||
        !json_get_number(options, "max_error", 0, &tolerance->max_error, error) ||
        !json_get_integer(options, "max_wrong", 0, JSON_MAX_INTEGER, &max_wrong, error) ||
        !case_read_path(context, options, "expect", &tensor->expect_path, error)) {
        return false;
    }
    tolerance->max_wrong = (uint64_t)max_wrong;
    static const char *const keys[] = {TENSOR_COMPARISON_KEYS};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (json_member(options, keys[i]) && !tensor->visible.is_output) {
            return fail(error, "\"%s\": only an output can be compared, and this has no \"output\": true", keys[i]);
        }
    }
    return !json_member(options, "max_error") || max_wrong > 0 ||
           fail(error, "\"max_error\" limits the elements that \"max_wrong\" allows, and that is 0");
}

static bool apply_options(aicsim_context *context, context_tensor *tensor, const cJSON *options, char **error)
{
    const char *l2 = tensor->bypasses_l2 ? "bypass" : "normal";
    if (!json_get_string(options, "l2", &l2, error)) {
        return false;
    }
    tensor->bypasses_l2 = g_str_equal(l2, "bypass");
    if (!tensor->bypasses_l2 && !g_str_equal(l2, "normal")) {
        return json_fail_expected(json_member(options, "l2"), "\"bypass\" or \"normal\"", error);
    }
    return apply_start(context, tensor, options, error) && apply_comparison(context, tensor, options, error);
}

static const cJSON *overrides_of(const aicsim_context *context, const char *name)
{
    return json_member(json_member(context->owner->root, "tensors"), name);
}

static bool apply_overrides(aicsim_context *context, context_tensor *tensor, const cJSON *overrides, char **error)
{
    g_autoptr(cJSON) options = case_substitute(overrides, json_member(context->owner->root, "params"), error);
    return options && apply_options(context, tensor, options, error);
}

bool case_override_tensor(aicsim_context *context, context_tensor *tensor, char **error)
{
    const cJSON *overrides = overrides_of(context, tensor->visible.name);
    if (!case_is_project(context->owner) &&
        (json_member(overrides, "dtype") || json_member(overrides, "shape") || json_member(overrides, "format"))) {
        return fail(
            error, "tensor \"%s\": the case sets its type and shape; only an operator project takes them with an input",
            tensor->visible.name);
    }
    bool applied = !overrides || apply_overrides(context, tensor, overrides, error);
    return (applied && (!tensor->expect_path || tensor_file_check(tensor->expect_path, &tensor->visible, error))) ||
           fail_within(error, "tensor \"%s\": ", tensor->visible.name);
}

static bool read_dtype(const cJSON *argument, aicsim_dtype *dtype, char **error)
{
    const char *name = NULL;
    if (!json_get_string(argument, "dtype", &name, error)) {
        return false;
    }
    if (!name) {
        return fail(error, "\"dtype\" is missing: expected a type such as fp16");
    }
    return dtype_parse(name, dtype, error) || fail_within(error, "\"dtype\": ");
}

bool case_read_shape(const cJSON *list, aicsim_shape *shape, char **error)
{
    *shape = (aicsim_shape){0};
    for (const cJSON *extent = list->child; extent; extent = extent->next) {
        if (!json_is_integer(extent) || shape->rank == AICSIM_MAX_RANK) {
            return json_fail_expected(list, "a list of 1 to 8 whole numbers", error);
        }
        shape->dims[shape->rank++] = (int64_t)extent->valuedouble;
    }
    return true;
}

static bool read_spec(const cJSON *argument, aicsim_tensor_spec *spec, char **error)
{
    const cJSON *shape = NULL;
    if (!json_check_keys(argument, (const char *const[]){"name", "dtype", "shape", "output", TENSOR_OPTION_KEYS, NULL},
                         error) ||
        !read_dtype(argument, &spec->dtype, error) || !json_get_bool(argument, "output", &spec->output, error) ||
        !json_get_array(argument, "shape", &shape, error)) {
        return false;
    }
    if (!shape) {
        return fail(error, "expected a \"shape\" for a tensor, or a \"value\" for a scalar");
    }
    return case_read_shape(shape, &spec->shape, error);
}

static bool add_tensor(aicsim_context *context, const cJSON *written, const char *name, char **error)
{
    aicsim_tensor_spec spec = {.name = name};
    g_autoptr(cJSON) argument = case_substitute(written, json_member(context->owner->root, "params"), error);
    if (!argument || !read_spec(argument, &spec, error)) {
        return fail_within(error, "tensor \"%s\": ", name);
    }
    // A file that --input replaces need not exist.
    if (count_start_keys(overrides_of(context, name)) > 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(argument, "file");
    }

    context_tensor *tensor = context_create_tensor(context, &spec, error);
    return tensor && (apply_options(context, tensor, argument, error) || fail_within(error, "tensor \"%s\": ", name)) &&
           case_override_tensor(context, tensor, error);
}

static bool read_name(const cJSON *argument, const char **name, char **error)
{
    if (!cJSON_IsObject(argument)) {
        return json_fail_expected(argument, "an object", error);
    }
    return json_get_string(argument, "name", name, error) && (*name || fail(error, "\"name\" is missing"));
}

static bool add_list(aicsim_context *context, const cJSON *argument, const char *name, char **error)
{
    const cJSON *list = NULL;
    if (!json_check_keys(argument, (const char *const[]){"name", "list", NULL}, error) ||
        !json_get_array(argument, "list", &list, error)) {
        return fail_within(error, "argument \"%s\": ", name);
    }
    size_t count = 0;
    for (const cJSON *member = list->child; member; member = member->next) {
        g_autofree char *numbered = g_strdup_printf("%s%zu", name, count++);
        const char *member_name = numbered;
        if (!read_name(member, &member_name, error)) {
            return fail_within(error, "argument \"%s\": \"list\": ", name);
        }
        if (!add_tensor(context, member, member_name, error)) {
            return false;
        }
    }
    return context_add_operand(context, name, count, OPERAND_ADDRESS_LIST, error);
}

static bool is_scalar(const cJSON *argument)
{
    return cJSON_GetObjectItemCaseSensitive(argument, "value") && !json_member(argument, "shape");
}

static bool check_from_host(const cJSON *argument, char **error)
{
    const cJSON *from = json_member(argument, "from");
    return json_check_keys(argument, (const char *const[]){"name", "from", NULL}, error) &&
           (g_strcmp0(cJSON_GetStringValue(from), "host") == 0 || json_fail_expected(from, "\"host\"", error));
}

static bool add_argument(aicsim_context *context, const cJSON *argument, const char *name, char **error)
{
    if (json_member(argument, "list")) {
        return add_list(context, argument, name, error);
    }
    if (is_scalar(argument)) {
        return context_add_argument(context, (context_argument){.name = name, .kind = ARGUMENT_SCALAR}, error);
    }
    if (!json_member(argument, "from")) {
        return add_tensor(context, argument, name, error) &&
               context_add_operand(context, name, 1, OPERAND_TENSOR, error);
    }
    if (!check_from_host(argument, error)) {
        return fail_within(error, "argument \"%s\": ", name);
    }
    return context_add_argument(context, (context_argument){.name = name, .kind = ARGUMENT_AWAITED}, error);
}

bool case_add_arguments(aicsim_context *context, char **error)
{
    int number = 1;
    for (const cJSON *item = json_first(json_member(context->owner->root, "args")); item; item = item->next, number++) {
        const char *name = NULL;
        if (!read_name(item, &name, error)) {
            return fail_within(error, "\"args\": argument %d: ", number);
        }
        if (!add_argument(context, item, name, error)) {
            return false;
        }
    }
    return true;
}

static bool resolve_scalar(context_argument *scalar, const cJSON *written, const cJSON *params, char **error)
{
    g_autoptr(cJSON) argument = case_substitute(written, params, error);
    if (!argument || !json_check_keys(argument, (const char *const[]){"name", "dtype", "value", NULL}, error)) {
        return false;
    }
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(argument, "value");
    scalar->has_dtype = json_member(argument, "dtype");
    if (!scalar->has_dtype) {
        return read_number(value, &scalar->value, error);
    }
    return read_dtype(argument, &scalar->dtype, error) &&
           case_read_element(value, scalar->dtype, &scalar->value, error);
}

bool case_resolve_scalars(aicsim_context *context, const cJSON *params, char **error)
{
    guint position = 0;
    for (const cJSON *item = json_first(json_member(context->owner->root, "args")); item; item = item->next) {
        context_argument *argument = &g_array_index(context->arguments, context_argument, position++);
        if (is_scalar(item) && !resolve_scalar(argument, item, params, error)) {
            return fail_within(error, "argument \"%s\": ", argument->name);
        }
    }
    return true;
}

bool aicsim_tensor_given(const aicsim_context *context, const char *name)
{
    return context->owner && overrides_of(context, name);
}

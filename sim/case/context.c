// A context's life, its refusals and its memory, and what a tiling function decides about the launch.
#include "sim/case/context.h"

#include "lib/matmul_tiling.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"

#include <inttypes.h>

aicsim_context *context_create(const char *op_name, const char *op_type)
{
    aicsim_context *context = g_new(aicsim_context, 1);
    *context = (aicsim_context){
        .strings = g_string_chunk_new(1024),
        .allocations = g_ptr_array_new_with_free_func(g_free),
        .kept = g_ptr_array_new_with_free_func(g_free),
        .attributes = g_array_new(false, false, sizeof(context_attribute)),
        .tensors = g_ptr_array_new_with_free_func(g_free),
        .tensors_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .inputs = g_ptr_array_new(),
        .outputs = g_ptr_array_new(),
        .instance_counts = g_array_new(false, false, sizeof(size_t)),
        .arguments = g_array_new(false, false, sizeof(context_argument)),
        .defines = g_ptr_array_new_null_terminated(1, g_free, true),
        .include_folders = g_ptr_array_new_null_terminated(1, g_free, true),
        .warnings = g_ptr_array_new_null_terminated(1, g_free, true),
        .tiling_capacity_bytes = SIZE_MAX,
        .workspace_capacity = SIZE_MAX,
        .workspace_bytes = g_array_new(false, false, sizeof(uint64_t)),
    };
    context->op_name = context_intern(context, op_name ? op_name : "");
    context->op_type = context_intern(context, op_type ? op_type : "");
    return context;
}

void aicsim_context_destroy(aicsim_context *context)
{
    if (!context) {
        return;
    }
    g_string_chunk_free(context->strings);
    g_ptr_array_unref(context->allocations);
    g_ptr_array_unref(context->kept);
    g_free(context->refusal);
    aicsim_platform_destroy(context->platform);
    g_array_unref(context->attributes);
    g_ptr_array_unref(context->tensors);
    g_hash_table_unref(context->tensors_by_name);
    g_ptr_array_unref(context->inputs);
    g_ptr_array_unref(context->outputs);
    g_array_unref(context->instance_counts);
    g_array_unref(context->arguments);
    g_ptr_array_unref(context->defines);
    g_ptr_array_unref(context->include_folders);
    cJSON_Delete(context->tiling_fields);
    g_ptr_array_unref(context->warnings);
    g_array_unref(context->workspace_bytes);
    g_free(context);
}

const char *context_intern(aicsim_context *context, const char *text)
{
    return text ? g_string_chunk_insert_const(context->strings, text) : NULL;
}

void context_stop(aicsim_context *context, char *message)
{
    if (context->refusal) {
        g_free(message);
    } else {
        context->refusal = message;
    }
    if (context->on_refusal) {
        longjmp(*context->on_refusal, 1);
    }
}

// The text of a printf-style call whose last named parameter is `format`.
#define FORMAT_INTO(text)                                                                                              \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    (text) = g_strdup_vprintf(format, arguments);                                                                      \
    va_end(arguments)

uint32_t aicsim_refuse(aicsim_context *context, const char *format, ...)
{
    char *reason;
    FORMAT_INTO(reason);
    context_stop(context, reason);
    return AICSIM_TILING_FAILED;
}

void aicsim_require(aicsim_context *context, bool condition, const char *format, ...)
{
    if (!condition) {
        char *reason;
        FORMAT_INTO(reason);
        context_stop(context, reason);
    }
}

void aicsim_warn(aicsim_context *context, const char *format, ...)
{
    char *warning;
    FORMAT_INTO(warning);
    g_ptr_array_add(context->warnings, warning);
}

static bool call_catching(aicsim_context *context, void (*body)(aicsim_context *, void *), void *data, char **error)
{
    jmp_buf on_refusal;
    jmp_buf *outer = context->on_refusal;
    context->on_refusal = &on_refusal;
    if (setjmp(on_refusal) == 0) {
        body(context, data);
    }
    context->on_refusal = outer;
    return !context->refusal || fail(error, "%s", context->refusal);
}

bool context_call(aicsim_context *context, void (*body)(aicsim_context *context, void *data), void *data, char **error)
{
    guint allocation_count = context->allocations->len;
    bool succeeded = call_catching(context, body, data, error);
    g_clear_pointer(&context->refusal, g_free);
    if (context->allocations->len == allocation_count) {
        return succeeded;
    }

    g_ptr_array_set_size(context->allocations, (int)allocation_count);
    for (guint i = 0; i < context->tensors->len; i++) {
        context_tensor *tensor = context_tensor_at(context, (int)i);
        if (tensor->elements.allocation_count > allocation_count) {
            tensor->elements = (cached_contents){0};
        }
        if (tensor->values.allocation_count > allocation_count) {
            tensor->values = (cached_contents){0};
        }
    }
    return succeeded;
}

static void call_tiling_function(aicsim_context *context, void *function)
{
    uint32_t status = (*(aicsim_tiling_function **)function)(context);
    aicsim_require(context, status == AICSIM_TILING_OK, "the tiling function failed with status 0x%" PRIX32, status);
}

bool aicsim_context_run(aicsim_context *context, aicsim_tiling_function *function, char **error)
{
    USE_C_LOCALE;
    if (!function) {
        return fail(error, "there is no tiling function to run");
    }
    if (context->has_run) {
        return fail(error, "this context holds the results of an earlier run: build a new one");
    }
    context->has_run = true;
    return call_catching(context, call_tiling_function, &function, error);
}

const char *aicsim_context_refusal(const aicsim_context *context)
{
    return context->refusal;
}

void *context_reserve(aicsim_context *context, size_t count, size_t element_bytes)
{
    void *memory = g_malloc0_n(MAX(count, 1), element_bytes);
    g_ptr_array_add(context->kept, memory);
    return memory;
}

void *aicsim_alloc(aicsim_context *context, size_t count, size_t element_bytes)
{
    void *memory = g_try_malloc0_n(MAX(count, 1), MAX(element_bytes, 1));
    aicsim_require(context, memory, "this host has too little memory for %zu elements of %zu bytes", count,
                   element_bytes);
    g_ptr_array_add(context->allocations, memory);
    return memory;
}

void *aicsim_keep(aicsim_context *context, const void *data, size_t size_bytes)
{
    void *copy = aicsim_alloc(context, size_bytes, 1);
    return copy && size_bytes ? memcpy(copy, data, size_bytes) : copy;
}

aicsim_platform *aicsim_context_platform(aicsim_context *context)
{
    return context->platform;
}

const char *aicsim_op_name(const aicsim_context *context)
{
    return context->op_name;
}

const char *aicsim_op_type(const aicsim_context *context)
{
    return context->op_type;
}

const void *aicsim_compile_info(const aicsim_context *context)
{
    return context->compile_info;
}

uint64_t aicsim_seed(const aicsim_context *context)
{
    return context->seed;
}

bool context_define(aicsim_context *context, const char *name, const char *value, char **error)
{
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", name, 0, 0)) {
        return fail(error, "\"%s\" cannot be the name of a macro", name);
    }
    if (strpbrk(value, "\r\n")) {
        return fail(error, "the macro %s cannot hold a line break", name);
    }
    g_autofree char *prefix = g_strconcat(name, "=", NULL);
    for (guint i = 0; i < context->defines->len; i++) {
        if (g_str_has_prefix(context->defines->pdata[i], prefix)) {
            g_ptr_array_remove_index(context->defines, i);
            break;
        }
    }
    g_ptr_array_add(context->defines, g_strconcat(prefix, value, NULL));
    return true;
}

void aicsim_define(aicsim_context *context, const char *name, const char *format, ...)
{
    char *value, *error = NULL;
    FORMAT_INTO(value);
    bool defined = context_define(context, name, value, &error);
    g_free(value);
    if (!defined) {
        context_stop(context, error);
    }
}

void context_add_include_folder(aicsim_context *context, const char *folder)
{
    g_ptr_array_add(context->include_folders, g_strdup(folder));
}

void aicsim_set_entry(aicsim_context *context, const char *name)
{
    context->entry = context_intern(context, name);
}

void aicsim_set_block_count(aicsim_context *context, int64_t blocks)
{
    if (blocks >= 1 && blocks <= CONTEXT_MAX_BLOCKS) {
        context->blocks = (uint32_t)blocks;
    } else {
        aicsim_refuse(context, "a launch has 1 to %d blocks, not %" PRId64, CONTEXT_MAX_BLOCKS, blocks);
    }
}

void aicsim_set_tiling_data(aicsim_context *context, const void *data, size_t size_bytes)
{
    if (size_bytes > context->tiling_capacity_bytes) {
        aicsim_refuse(context, "the tiling data has %zu bytes, but the tiling buffer holds %zu", size_bytes,
                      context->tiling_capacity_bytes);
        return;
    }
    context->has_tiling_data = true;
    context->tiling_data = aicsim_keep(context, data, size_bytes);
    context->tiling_bytes = size_bytes;
}

void aicsim_set_tiling_key(aicsim_context *context, uint64_t key)
{
    context->tiling_key = key;
    aicsim_define(context, "TILING_KEY", "%" PRIu64 "%s", key, key > INT64_MAX ? "u" : "");
}

void aicsim_add_workspace(aicsim_context *context, uint64_t size_bytes)
{
    if (context->workspace_bytes->len < context->workspace_capacity) {
        g_array_append_val(context->workspace_bytes, size_bytes);
    } else {
        aicsim_refuse(context, "the list of workspaces is full at %zu", context->workspace_capacity);
    }
}

void aicsim_set_cube_tiling(aicsim_context *context, const void *tiling, size_t size_bytes)
{
    if (!tiling || size_bytes != sizeof(TCubeTiling)) {
        aicsim_refuse(context, "aicsim_set_cube_tiling takes a TCubeTiling, which has %zu bytes", sizeof(TCubeTiling));
        return;
    }
    context->cube_tiling = memcpy(context_reserve(context, 1, size_bytes), tiling, size_bytes);
}

void aicsim_set_partial(aicsim_context *context, const char *reason)
{
    context->partial_reason = context_intern(context, reason);
}

void aicsim_set_lower_bound(aicsim_context *context, double cycles)
{
    aicsim_require(context, cycles >= 0, "a lower bound is at least 0 cycles, not %g", cycles);
    context->lower_bound_cycles = cycles;
}

void aicsim_set_estimate(aicsim_context *context, double cycles)
{
    aicsim_require(context, cycles >= 0, "an estimate is at least 0 cycles, not %g", cycles);
    context->estimate_cycles = cycles;
}

uint32_t aicsim_block_count(const aicsim_context *context)
{
    return context->blocks;
}

const void *aicsim_tiling_data(const aicsim_context *context, size_t *size_bytes)
{
    if (size_bytes) {
        *size_bytes = context->tiling_bytes;
    }
    return context->tiling_data;
}

uint64_t aicsim_tiling_key(const aicsim_context *context)
{
    return context->tiling_key;
}

const uint64_t *aicsim_workspace_sizes(const aicsim_context *context, size_t *count)
{
    *count = context->workspace_bytes->len;
    return (const uint64_t *)context->workspace_bytes->data;
}

const char *const *aicsim_warnings(const aicsim_context *context)
{
    return (const char *const *)context->warnings->pdata;
}

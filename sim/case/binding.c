// Matches a case's arguments with the parameters of the kernel's entry.
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/case/dtype.h"

static bool dtype_of(isa_type type, aicsim_dtype *dtype)
{
    return type != ISA_VOID && aicsim_dtype_from_name(isa_type_name(type), dtype);
}

static bool bind_scalar(const context_argument *argument, const kernel_parameter *parameter, uint64_t *word,
                        char **error)
{
    aicsim_dtype dtype = AICSIM_UINT64;
    if (parameter->is_pointer) {
        // An address that the kernel only hands on, as to asc_set_ffts_base_addr.
        if (argument->value != 0 && !(argument->has_dtype && aicsim_dtype_bytes(argument->dtype) == sizeof *word)) {
            return fail(error, "it is a scalar, but the parameter \"%s\" is a pointer", parameter->name);
        }
    } else if (parameter->type == ISA_DOUBLE) {
        memcpy(word, &(double){(double)argument->value}, sizeof *word);
        return true;
    } else if (!dtype_of(parameter->type, &dtype)) {
        return fail(error, "the parameter \"%s\" has a type that a case cannot pass", parameter->name);
    }
    const char *type_name = parameter->is_pointer ? "a pointer" : isa_type_name(parameter->type);
    if (argument->has_dtype && aicsim_dtype_is_float(argument->dtype) != aicsim_dtype_is_float(dtype)) {
        return fail(error, "it is %s, but the parameter \"%s\" is %s", aicsim_dtype_name(argument->dtype),
                    parameter->name, type_name);
    }
    if (!dtype_accepts(dtype, argument->value)) {
        return fail(error, "the parameter \"%s\" is %s, which cannot hold %.19Lg", parameter->name, type_name,
                    argument->value);
    }
    dtype_store(dtype, argument->value, word);
    return true;
}

// Its bytes come from a tensor, whose address is the word.
static bool check_struct(const aicsim_context *context, const context_argument *argument,
                         const kernel_parameter *parameter, char **error)
{
    if (argument->kind != ARGUMENT_TENSOR) {
        return fail(error, "the parameter \"%s\" is a struct, so it needs a tensor that holds its bytes",
                    parameter->name);
    }
    size_t size_bytes = tensor_size_bytes(context_tensor_at(context, argument->tensor));
    bool fits =
        size_bytes >= parameter->size_bytes && size_bytes <= AICSIM_ARGUMENT_BYTES(MAX(parameter->size_bytes, 1));
    return fits || fail(error, "it has %zu bytes, but the parameter \"%s\" is a struct of %zu", size_bytes,
                        parameter->name, (size_t)parameter->size_bytes);
}

static bool bind_argument(const context_argument *argument, const kernel_parameter *parameter, uint64_t *word,
                          char **error)
{
    if (argument->kind != ARGUMENT_TENSOR) {
        *word = 0;
    }
    if (argument->kind == ARGUMENT_SCALAR) {
        return bind_scalar(argument, parameter, word, error);
    }
    return parameter->is_pointer || parameter->type == ISA_UINT64 ||
           fail(error, "it is a tensor, but the parameter \"%s\" is %s, not a pointer", parameter->name,
                isa_type_name(parameter->type));
}

static bool fail_count(const GArray *arguments, const kernel_entry *entry, char **error)
{
    g_autoptr(GString) taken = g_string_new(NULL);
    g_autoptr(GString) given = g_string_new(NULL);
    for (int i = 0; i < entry->parameter_count; i++) {
        g_string_append_printf(taken, "%s%s", i ? ", " : "", entry->parameters[i].name);
    }
    for (guint i = 0; i < arguments->len; i++) {
        g_string_append_printf(given, "%s%s", i ? ", " : "", g_array_index(arguments, context_argument, i).name);
    }
    return fail(error, "\"args\": too %s arguments: the entry %s takes %d (%s), and the case gives %u (%s)",
                (int)arguments->len < entry->parameter_count ? "few" : "many", entry->name, entry->parameter_count,
                taken->str, arguments->len, given->str);
}

bool arguments_bind(const aicsim_context *context, const kernel_entry *entry, uint64_t *words, char **error)
{
    if ((int)context->arguments->len != entry->parameter_count) {
        return fail_count(context->arguments, entry, error);
    }
    for (int i = 0; i < entry->parameter_count; i++) {
        const context_argument *argument = &g_array_index(context->arguments, context_argument, i);
        const kernel_parameter *parameter = &entry->parameters[i];
        bool fits = parameter->is_struct ? check_struct(context, argument, parameter, error)
                                         : bind_argument(argument, parameter, &words[i], error);
        if (!fits) {
            return fail_within(error, "argument \"%s\" of the entry %s: ", argument->name, entry->name);
        }
    }
    return true;
}

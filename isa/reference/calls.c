#include "isa/reference/calls.h"

#include "isa/reference/texts.h"

static void clear_parameter(void *element)
{
    call_parameter *parameter = element;
    g_free(parameter->name);
    g_free(parameter->limits);
}

static void destroy_call(void *element)
{
    call *self = element;
    g_free(self->name);
    g_ptr_array_unref(self->declarations);
    g_array_unref(self->parameters);
    g_free(self->facts);
    g_free(self);
}

GPtrArray *calls_new(void)
{
    return g_ptr_array_new_with_free_func(destroy_call);
}

call *calls_find_or_add(GPtrArray *calls, const char *name)
{
    for (guint i = 0; i < calls->len; i++) {
        call *known = calls->pdata[i];
        if (g_str_equal(known->name, name)) {
            return known;
        }
    }
    call *added = g_new0(call, 1);
    added->name = g_strdup(name);
    added->declarations = texts_new();
    added->parameters = g_array_new(FALSE, FALSE, sizeof(call_parameter));
    g_array_set_clear_func(added->parameters, clear_parameter);
    g_ptr_array_add(calls, added);
    return added;
}

void call_add_parameter(call *self, const char *name, const char *limits, bool needs_meaning)
{
    call_parameter parameter = {g_strdup(name), g_strdup(limits), needs_meaning};
    g_array_append_val(self->parameters, parameter);
}

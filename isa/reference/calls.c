#include "isa/reference/calls.h"

#include "isa/reference/texts.h"

#include <string.h>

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

call_parameter *call_add_parameter(call *self, const char *name)
{
    call_parameter parameter = {.name = g_strdup(name)};
    g_array_append_val(self->parameters, parameter);
    return &g_array_index(self->parameters, call_parameter, self->parameters->len - 1);
}

const char *call_short_name(const call *self)
{
    const char *colon = strrchr(self->name, ':');
    return colon ? colon + 1 : self->name;
}

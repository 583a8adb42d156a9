#include "isa/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 400 };

static size_t count_forms(const isa_architecture *architecture)
{
    size_t count = 0;
    for (const isa_family *const *family = architecture->families; *family; family++) {
        count += (*family)->form_count;
    }
    return count;
}

size_t isa_form_count(void)
{
    size_t count = 0;
    for (const isa_architecture *const *next = isa_architectures; *next; next++) {
        count += count_forms(*next);
    }
    return count;
}

const isa_form *isa_form_at(size_t number)
{
    for (const isa_architecture *const *next = isa_architectures; *next; next++) {
        for (const isa_family *const *family = (*next)->families; *family; family++) {
            if (number < (*family)->form_count) {
                return &(*family)->forms[number];
            }
            number -= (*family)->form_count;
        }
    }
    return NULL;
}

isa_form_range isa_forms_of(const isa_architecture *architecture)
{
    size_t first = 0;
    for (const isa_architecture *const *next = isa_architectures; (*next)->number != architecture->number; next++) {
        first += count_forms(*next);
    }
    return (isa_form_range){first, first + count_forms(architecture)};
}

int isa_parameter_count(const isa_form *form)
{
    int count = 0;
    while (form->parameters[count].kind != ISA_PARAMETER_END) {
        count++;
    }
    return count;
}

bool isa_is_intrinsic(const isa_form *form)
{
    return strncmp(form->name, "asc_", strlen("asc_")) != 0;
}

__attribute__((format(printf, 4, 0))) static void complain(isa_call *call, isa_problem problem, bool is_error,
                                                           const char *format, va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    call->complain(call, problem, is_error, message);
}

bool isa_refuse(isa_call *call, isa_problem problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(call, problem, true, format, arguments);
    va_end(arguments);
    return false;
}

void isa_warn(isa_call *call, isa_problem problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(call, problem, false, format, arguments);
    va_end(arguments);
}

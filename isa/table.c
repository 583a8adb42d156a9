#include "isa/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const isa_family *const *const folders[] = {isa_system_families, isa_vector_families, isa_cube_families};
enum { FOLDER_COUNT = sizeof folders / sizeof folders[0], MESSAGE_BYTES = 400 };

size_t isa_form_count(void)
{
    size_t count = 0;
    for (int folder = 0; folder < FOLDER_COUNT; folder++) {
        for (const isa_family *const *family = folders[folder]; *family; family++) {
            count += (*family)->form_count;
        }
    }
    return count;
}

const isa_form *isa_form_at(size_t number)
{
    for (int folder = 0; folder < FOLDER_COUNT; folder++) {
        for (const isa_family *const *family = folders[folder]; *family; family++) {
            if (number < (*family)->form_count) {
                return &(*family)->forms[number];
            }
            number -= (*family)->form_count;
        }
    }
    return NULL;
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

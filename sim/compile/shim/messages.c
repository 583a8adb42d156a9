// Printing, and the ways in which a kernel can give up. The __wrap_ functions stand in for the C library's.
// First, as in a kernel.
#include "intrinsics/builtins.h"

#include "aicsim/report.h"
#include "sim/compile/shim/shim.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// On the stack, because the kernel can be stopped at any point.
enum { PRINT_BYTES = 32 * 1024, MESSAGE_BYTES = 1024 };

__attribute__((format(printf, 1, 0))) static int print(const char *format, va_list values)
{
    char text[PRINT_BYTES];
    int length = vsnprintf(text, sizeof text, format, values);
    if (aicsim_shim_runtime.print) {
        aicsim_shim_runtime.print(text);
    }
    return length;
}

__attribute__((format(printf, 1, 2))) int __wrap_printf(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = print(format, values);
    va_end(values);
    return length;
}

// Gives every integer conversion the length `ll`, in place of its own.
static void widen_format(const char *format, char *wide, size_t size_bytes)
{
    const char *last = wide + size_bytes - sizeof "lld";
    bool in_conversion = false;
    for (; *format && wide <= last; format++) {
        if (in_conversion && strchr("hljzt", *format)) {
            continue;
        }
        if (in_conversion && strchr("diouxX", *format)) {
            *wide++ = 'l';
            *wide++ = 'l';
        }
        *wide++ = *format;
        in_conversion = in_conversion ? strchr("-+ #.*0123456789", *format) != NULL : *format == '%';
    }
    *wide = '\0';
}

__attribute__((format(printf, 1, 2))) void aicsim_print_wide(const char *format, ...)
{
    char wide[PRINT_BYTES];
    widen_format(format, wide, sizeof wide);
    va_list values;
    va_start(values, format);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    print(wide, values);
#pragma GCC diagnostic pop
    va_end(values);
}

int __wrap_puts(const char *text)
{
    return __wrap_printf("%s\n", text);
}

int __wrap_putchar(int character)
{
    __wrap_printf("%c", character);
    return character;
}

// There is no runtime yet while a kernel's constructors run.
__attribute__((noreturn)) static void give_up(const void *pc, const char *message)
{
    if (aicsim_shim_runtime.trap) {
        aicsim_shim_runtime.trap(pc, message);
    }
    fprintf(stderr, "%s\n", message);
    __builtin_trap();
}

__attribute__((format(printf, 2, 3))) void aicsim_assertion_failed(const char *condition, const char *format, ...)
{
    char detail[MESSAGE_BYTES], message[2 * MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);
    snprintf(message, sizeof message, "assertion failed: %s%s%.*s", condition, *detail ? ": " : "",
             (int)strcspn(detail, "\n"), detail);
    give_up(CALLER, message);
}

__attribute__((format(printf, 3, 0))) static void report(const void *pc, aicsim_finding found, const char *format,
                                                         va_list values)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, values);
    found.message = message;
    if (!aicsim_shim_runtime.report) {
        give_up(pc, message);
    }
    aicsim_shim_runtime.report(pc, &found);
}

void aicsim_warn(const char *kind, const char *rule, const char *fix, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(CALLER, (aicsim_finding){AICSIM_WARNING, kind, rule, .fix = fix}, format, values);
    va_end(values);
}

void aicsim_error(const char *kind, const char *rule, const char *fix, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(CALLER, (aicsim_finding){AICSIM_ERROR, kind, rule, .fix = fix}, format, values);
    va_end(values);
}

void aicsim_stop(const char *kind, const char *rule, const char *fix, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(CALLER, (aicsim_finding){AICSIM_FATAL, kind, rule, .fix = fix}, format, values);
    va_end(values);
    __builtin_trap();
}

void __wrap___assert_fail(const char *condition)
{
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "assertion failed: %s", condition);
    give_up(CALLER, message);
}

void __trap(void)
{
    give_up(CALLER, "the kernel called __trap");
}

void __wrap_abort(void)
{
    give_up(CALLER, "the kernel called abort");
}

// Only a whole program has it. It returns if the caller is a kernel.
__attribute__((weak)) void aicsim_shim_exit_from_host(int status);

void __wrap_exit(int status)
{
    if (aicsim_shim_exit_from_host) {
        aicsim_shim_exit_from_host(status);
    }
    give_up(CALLER, "the kernel called exit");
}

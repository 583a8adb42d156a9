// How a library that runs inside a kernel, such as the tensor API, reports a finding at its caller's line.
// `kind` is one of docs/findings.md, as in "range". `rule` tells findings of one kind apart. `fix` may be NULL.
#ifndef AICSIM_REPORT_H
#define AICSIM_REPORT_H

#ifdef __AICSIM__

// The host's API has a function of this name too, and one file may see both.
__attribute__((cold, format(printf, 4, 5))) void aicsim_warn(const char *kind, const char *rule, const char *fix,
                                                             const char *format, ...) __asm__("aicsim_kernel_warn");

AICSIM_BEGIN_C
// An error after which the kernel goes on.
__attribute__((cold, format(printf, 4, 5))) void aicsim_error(const char *kind, const char *rule, const char *fix,
                                                              const char *format, ...);
// An error that ends the launch.
__attribute__((cold, noreturn, format(printf, 4, 5))) void aicsim_stop(const char *kind, const char *rule,
                                                                       const char *fix, const char *format, ...);
AICSIM_END_C

#else
#define aicsim_warn(...) ((void)0)
#define aicsim_error(...) ((void)0)
#define aicsim_stop(...) __trap()
#endif

#endif

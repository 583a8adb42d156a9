#include "tests/bench/bench.h"

#include <stdio.h>

// The linker gathers every BENCHMARK between these two.
extern const benchmark __start_benchmarks[] __attribute__((weak));
extern const benchmark __stop_benchmarks[] __attribute__((weak));

static bool failed;

void bench_row(const char *what, double value, const char *unit, bench_goal goal, double target)
{
    printf("  %-62s %9.4g %-14s", what, value, unit);
    if (goal != BENCH_NO_TARGET) {
        bool met = goal == BENCH_AT_LEAST ? value >= target : value <= target;
        printf(" %s %-6g %s", goal == BENCH_AT_LEAST ? ">=" : "<=", target, met ? "met" : "MISSED");
    }
    putchar('\n');
    fflush(stdout);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("  FAILED: %s\n", message);
    failed = true;
}

int main(int argc, char **argv)
{
    int run_count = 0;
    for (const benchmark *bench = __start_benchmarks; bench < __stop_benchmarks; bench++) {
        bool is_named = g_strv_contains((const char *const *)argv + 1, bench->name);
        if (is_named || (argc == 1 && !bench->is_slow)) {
            printf("%s\n", bench->name);
            fflush(stdout);
            bench->run();
            run_count++;
        }
    }
    if (run_count < argc - 1) {
        fputs("unknown benchmark; these exist:", stderr);
        for (const benchmark *bench = __start_benchmarks; bench < __stop_benchmarks; bench++) {
            fprintf(stderr, " %s", bench->name);
        }
        fputc('\n', stderr);
        return 2;
    }
    return failed;
}

// Benchmarks. Each figure is a ratio to a baseline measured in the same run, so that it means something on any host.
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    void (*run)(void);
    bool is_slow;
} benchmark;

// Defines a benchmark, which `./dev bench` runs with the others, and `./dev bench NAME` alone.
#define BENCHMARK(name_) DEFINE_BENCHMARK(name_, false)
// One that takes many minutes, and runs only when it is named.
#define SLOW_BENCHMARK(name_) DEFINE_BENCHMARK(name_, true)

#define DEFINE_BENCHMARK(name_, is_slow_)                                                                              \
    static void bench_##name_(void);                                                                                   \
    static const benchmark entry_##name_                                                                               \
        __attribute__((used, section("benchmarks"), aligned(_Alignof(benchmark)))) = {#name_, bench_##name_,           \
                                                                                      is_slow_};                       \
    static void bench_##name_(void)

// One-thread OpenBLAS sgemm with its best kernel for this processor, measured once.
double bench_sgemm_flops_per_s(void);
// The best of a few copies between buffers of this size that are already mapped.
double bench_memcpy_s(size_t size_bytes);

typedef struct {
    cJSON *json;       // what it printed, or NULL if that was not JSON; the caller frees it
    double simulate_s; // host.simulate_s, or NaN
    double wall_s;
    double peak_mb; // the largest resident size among the command's processes
} bench_command;

// Runs build/aicsim with these words `repeats` times, and keeps the fastest. An exit status other than 0 fails the
// benchmarks.
bench_command bench_aicsim(int repeats, const char *const *words);
// The same for any program.
bench_command bench_program(int repeats, const char *const *words);
#define BENCH_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum { BENCH_NO_TARGET, BENCH_AT_LEAST, BENCH_AT_MOST } bench_goal;

// Prints a row. A missed target is shown as such and is no failure, since hosts differ.
void bench_row(const char *what, double value, const char *unit, bench_goal goal, double target);
// For a wrong result: makes the exit status 1.
void bench_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Prints the table of simulated times in docs/operators.md. They depend on the chip's profile, and not on the host.
#include "tests/bench/bench.h"
#include "tests/workloads/rooflines.h"

#include <stdio.h>

BENCHMARK(operators)
{
    puts("| `aicsim run` | Simulated, us | Bound, us | Set by | Bound / simulated |\n|---|--:|--:|---|--:|");
    for (const roofline *run = rooflines; run < rooflines + G_N_ELEMENTS(rooflines); run++) {
        g_auto(GStrv) words = roofline_words(run);
        cJSON *report = bench_aicsim(1, (const char *const *)words).json;
        double task_us = cJSON_GetNumberValue(cJSON_GetObjectItem(report, "task_us"));
        double bound_us = MAX(hbm_bound_us(run), cube_bound_us(run));
        printf("| `%s` | %.1f | %.1f | %s | %.0f%% |\n", run->name, task_us, bound_us,
               hbm_bound_us(run) > cube_bound_us(run) ? "HBM" : "cube", 100 * bound_us / task_us);
        cJSON_Delete(report);
    }
}

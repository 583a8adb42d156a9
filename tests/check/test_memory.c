#include "aicsim/platform.h"
#include "sim/run/options.h"
#include "tests/check/examples.h"

#include <criterion/criterion.h>
#include <malloc.h>

enum { PASSES = 30000, SETTLED_INSTRUCTIONS = 200000 };

typedef struct {
    uint64_t instructions;
    size_t early_peak_bytes, late_peak_bytes;
} heap_watch;

static void begin_launch(void *context, int core_count)
{
    (void)core_count;
    *(heap_watch *)context = (heap_watch){0};
}

static void sample_heap(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint)
{
    (void)core, (void)instruction, (void)footprint;
    heap_watch *watch = context;
    if (++watch->instructions % 1000 == 0) {
        struct mallinfo2 heap = mallinfo2();
        size_t *peak = watch->instructions < SETTLED_INSTRUCTIONS ? &watch->early_peak_bytes : &watch->late_peak_bytes;
        *peak = MAX(*peak, heap.uordblks + heap.hblkhd);
    }
}

// A sanitizer has a heap of its own.
Test(memory, follows_the_bytes_in_use_and_not_the_length_of_the_run, .disabled = UNDER_SANITIZERS)
{
    g_autofree char *path = example_write_case(&(example){"long_loop.c", 2, "fp32", 1024, 2048, NULL}, PASSES, NULL);
    g_autofree char *error = NULL;
    aicsim_case *definition = aicsim_case_open(path, &error);
    aicsim_platform *platform = aicsim_platform_open(NULL, &error);
    cr_assert_null(error, "%s", error);
    heap_watch watch;
    aicsim_options options = {.tap = &(instruction_tap){begin_launch, sample_heap, &watch}};
    g_autoptr(aicsim_result) result = aicsim_run(definition, platform, &options);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);

    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);
    uint64_t later_instructions = watch.instructions - SETTLED_INSTRUCTIONS;
    cr_assert_gt(watch.instructions, (uint64_t)3 * SETTLED_INSTRUCTIONS);
    cr_assert_lt(watch.late_peak_bytes, watch.early_peak_bytes + later_instructions, "a byte or more an instruction");
}

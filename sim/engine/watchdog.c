// Stops a kernel that crashes, spins or runs out of time, and tells the progress of one that does not.
#include "sim/engine/state.h"

#include <string.h>
#include <time.h>
#include <ucontext.h>

enum {
    // Processor time, so that a busy host stops nothing.
    SILENT_LIMIT_S = 10,
    HEADWAY_LIMIT_S = 20,
    TIMELINE_HEADWAY_INSTRUCTIONS = 20 * 1000 * 1000,
    PAGE_BYTES = 1024,
    POLL_INTERVAL_US = 100 * 1000,
    STACK_GUARD_BYTES = 4 << 20,
};

static double processor_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void watchdog_start(engine *launch)
{
    watchdog *watch = &launch->watch;
    watch->headway_s = watch->issue_s = processor_s();
    watch->next_poll_us = g_get_monotonic_time() + POLL_INTERVAL_US;
    for (int position = 0; position < launch->setup.regions->tensor_count; position++) {
        const region *tensor = region_at(launch, position);
        launch->tensors[position].reached = g_malloc0(region_padded_bytes(tensor) / PAGE_BYTES + 1);
        watch->output_bytes += tensor->is_output ? tensor->size_bytes : 0;
    }
}

void watchdog_note_transfer(engine *launch, int tensor, uint64_t offset_bytes, uint64_t written_bytes)
{
    uint8_t *reached = &launch->tensors[tensor].reached[offset_bytes / PAGE_BYTES];
    uint8_t way = written_bytes ? 2 : 1;
    if (!(*reached & way)) {
        launch->watch.headway++;
    }
    launch->watch.written_output_bytes += region_at(launch, tensor)->is_output ? written_bytes : 0;
    *reached |= way;
}

// Safe in a signal handler.
static time_limit check_limits(engine *launch)
{
    const engine_setup *setup = &launch->setup;
    watchdog *watch = &launch->watch;
    if (setup->timeout_s > 0) {
        return (double)(g_get_monotonic_time() - setup->start_us) * 1e-6 > setup->timeout_s ? LIMIT_TIMEOUT
                                                                                            : LIMIT_NONE;
    }
    double now_s = processor_s();
    if (watch->seen_instructions != launch->instructions) {
        watch->seen_instructions = launch->instructions;
        watch->issue_s = now_s;
    }
    if (watch->seen_headway != watch->headway) {
        watch->seen_headway = watch->headway;
        watch->instructions_at_headway = launch->instructions;
        watch->headway_s = now_s;
    }
    if (now_s - watch->issue_s > SILENT_LIMIT_S) {
        return LIMIT_SILENT;
    }
    bool fills_timeline =
        setup->keeps_timeline && launch->instructions - watch->instructions_at_headway > TIMELINE_HEADWAY_INSTRUCTIONS;
    return fills_timeline || now_s - watch->headway_s > HEADWAY_LIMIT_S ? LIMIT_NO_HEADWAY : LIMIT_NONE;
}

void watchdog_poll(engine *launch, int position)
{
    watchdog *watch = &launch->watch;
    int64_t now_us = g_get_monotonic_time();
    if (now_us < watch->next_poll_us || watch->passed) {
        return;
    }
    watch->next_poll_us = now_us + POLL_INTERVAL_US;
    watch->passed = check_limits(launch);
    double done = watch->output_bytes ? (double)watch->written_output_bytes / (double)watch->output_bytes : 0;
    launch->setup.hooks.progress(launch->setup.hooks.context, position, launch->instructions, MIN(done, 1));
}

const char *engine_signal_pc(const void *signal_context)
{
    const ucontext_t *context = signal_context;
#if defined(__x86_64__)
    return (const char *)context->uc_mcontext.gregs[REG_RIP];
#else
    return (const char *)context->uc_mcontext.pc;
#endif
}

bool engine_handle_signal(int signal_number, const void *signal_info, const void *signal_context)
{
    core *self = running_core;
    if (!self) {
        return false;
    }
    engine *launch = self->launch;
    watchdog *watch = &launch->watch;
    const char *pc = engine_signal_pc(signal_context);
    bool is_kernel_code = launch->setup.hooks.is_kernel_code(launch->setup.hooks.context, pc);
    if (signal_number == SIGALRM) {
        watch->passed = watch->passed ? watch->passed : (sig_atomic_t)check_limits(launch);
        // Anywhere else a lock may be held. The next tick or the next call stops it then.
        if (!watch->passed || !is_kernel_code) {
            return true;
        }
    } else if (self->in_kernel) {
        watch->signal_number = signal_number;
        watch->signal_address = ((const siginfo_t *)signal_info)->si_addr;
    } else {
        return true;
    }
    // Sites are return addresses, which lie just past their instruction.
    watch->signal_pc = is_kernel_code ? pc + 1 : NULL;
    launch_stop(self);
}

static const char *crash_text(const core *self)
{
    const watchdog *watch = &self->launch->watch;
    uintptr_t depth_bytes = (uintptr_t)self->stack_top - (uintptr_t)watch->signal_address;
    switch (watch->signal_number) {
    case SIGFPE:
        return "an integer division by zero, or one that overflows";
    case SIGABRT:
        return "it called abort";
    case SIGSEGV:
    case SIGBUS:
        if (-depth_bytes < AICSIM_STACK_BYTES) {
            return "it runs off the top of its stack, most likely past the end of a local array";
        }
        return depth_bytes < STACK_GUARD_BYTES
                   ? "it overflows its 1 MiB stack: endless recursion, or a large local array"
                   : "an access through a bad pointer";
    default:
        return "a trap or an illegal instruction, which compilers also put where behaviour is undefined";
    }
}

void watchdog_report(core *self)
{
    engine *launch = self->launch;
    const watchdog *watch = &launch->watch;
    uint32_t site =
        watch->signal_pc ? sites_intern(launch->setup.sites, self->frame_site, watch->signal_pc) : SITE_NONE;
    if (!sites_user_frame(launch->setup.sites, site)) {
        site = self->current.site;
    }
    finding_location where = locate(self, (instruction_mark){.site = site, .sequence = self->issued}, "was about here");
    finding found = {FINDING_TIMEOUT,
                     SEVERITY_ERROR,
                     "limit",
                     .locations = &where,
                     .location_count = 1,
                     .ends_run = true,
                     .fix = "check the loop's condition; if the kernel is only slow, give a --timeout"};
    launch->stopped = true;
    if (watch->signal_number) {
        found.kind = FINDING_CRASH;
        found.fix = NULL;
        where.what = "stops here";
        report(launch, found, "the kernel's C code crashed with SIG%s: %s", sigabbrev_np(watch->signal_number),
               crash_text(self));
    } else if (watch->passed == LIMIT_TIMEOUT) {
        found.fix = "check for an endless loop, or allow more time; --timing-only is much faster";
        report(launch, found, "the run passed its limit of %g s of host time", launch->setup.timeout_s);
    } else if (watch->passed == LIMIT_SILENT) {
        report(launch, found, "the kernel issued nothing for %d s: an endless loop?", SILENT_LIMIT_S);
    } else {
        report(launch, found,
               "the kernel goes on issuing but has long reached no new part of any tensor: an endless loop?");
    }
}

// The life of a program: building it, running it, and the ways in which it can end.
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/path.h"
#include "sim/exec/state.h"
#include "sim/report/json.h"
#include "sim/report/names.h"
#include "sim/run/resources.h"
#include "sim/run/stage.h"

enum { LEFT_BY_EXIT = 1, LEFT_BY_STOP };

static aicsim_options options_of(const aicsim_program_settings *settings)
{
    aicsim_options options = {.threads = settings->jobs, .timeout_s = settings->timeout_s};
    if (!settings->checks) {
        options.flags |= AICSIM_NO_CHECK;
    }
    if (!settings->inserts_syncs) {
        options.flags |= AICSIM_NO_AUTO_SYNC;
    }
    if (settings->out) {
        options.flags |= AICSIM_KEEP_TIMELINE;
    }
    return options;
}

aicsim_program *program_create(const aicsim_program_settings *settings)
{
    aicsim_program *program = g_new0(aicsim_program, 1);
    program->settings = *settings;
    program->options = options_of(settings);
    // The program may change its folder.
    program->out = settings->out ? path_absolute(settings->out) : NULL;
    program->start_us = g_get_monotonic_time();
    program->reports = cJSON_CreateArray();
    g_rec_mutex_init(&program->lock);
    streams_init(program);
    handles_init(program);
    allocations_init(program);
    return program;
}

void program_destroy(aicsim_program *program)
{
    allocations_finish(program);
    handles_finish(program);
    streams_finish(program);
    g_rec_mutex_clear(&program->lock);
    aicsim_result_destroy(program->host);
    device_destroy(program->card);
    kernel_unload(program->module);
    cJSON_Delete(program->reports);
    g_free(program->out);
    g_free(program->write_error);
    g_free(program->last_message);
    g_free(program->given_message);
    g_free(program);
}

void program_stop(aicsim_program *program)
{
    if (g_thread_self() == program->main_thread) {
        siglongjmp(program->way_out, LEFT_BY_STOP);
    }
}

static int leave(void *context, int status)
{
    aicsim_program *program = context;
    program->own_status = status;
    if (g_thread_self() == program->main_thread) {
        siglongjmp(program->way_out, LEFT_BY_EXIT);
    }
    return program_exit_status(program);
}

static void run_to_end(aicsim_program *program, int argc, char **argv)
{
    program->main_thread = g_thread_self();
    const program_link link = {program,       requests_serve, leave, &program->watched, program->settings.platform,
                               &program->pins};
    switch (sigsetjmp(program->way_out, true)) {
    case 0:
        program->is_running = true;
        program->own_status = program->entry->start(&link, argc, argv);
        __attribute__((fallthrough));
    case LEFT_BY_EXIT:
        program->entry->run_destructors();
        break;
    default:
        program->was_stopped = true;
    }
    program->is_running = false;
    if (program->signal_number) {
        program_report_signal(program);
    }
}

bool program_run(aicsim_program *program, int argc, char **argv, char **error)
{
    const aicsim_program_settings *settings = &program->settings;
    g_autofree char *folder = g_path_get_dirname(settings->paths[0]);
    if (!tiling_pins_read(settings->tiling_settings, &program->pins, error)) {
        return false;
    }
    program->card = device_create(settings->platform, error);
    const kernel_source source = {settings->paths[0],
                                  folder,
                                  settings->defines,
                                  .include_folders = settings->include_folders,
                                  .more_paths = settings->paths + 1,
                                  .architecture = chip_architecture(settings->platform)};
    if (!program->card || !(program->module = program_load(&source, error))) {
        return false;
    }
    program->entry = kernel_symbol(program->module, "aicsim_program_entry");
    program->host = result_create();
    program->host->name = settings->paths[0];
    program->host->sites = sites_create(kernel_resolve_pc, program->module);
    program->host->findings = findings_create(program->host->sites);
    run_to_end(program, argc, argv);
    findings_sort(program->host->findings);
    if (program->write_error) {
        return fail(error, "%s", program->write_error);
    }
    launches_remove_stale(program);
    if (settings->tiling_settings && !program->pins.were_asked_for && !program->was_stopped) {
        return fail(error, "--set %s had no effect: the program never called GetTiling", settings->tiling_settings[0]);
    }
    return true;
}

bool program_was_stopped(const aicsim_program *program)
{
    return program->was_stopped;
}

int program_exit_status(const aicsim_program *program)
{
    return program->has_fault ? 1 : program->own_status;
}

static aicsim_status status_of(const aicsim_program *program)
{
    if (program->has_fault) {
        return AICSIM_FAULT;
    }
    return program->own_status ? AICSIM_MISMATCH : AICSIM_OK;
}

char *program_json(const aicsim_program *program)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "format", REPORT_FORMAT);
    cJSON_AddStringToObject(report, "status", status_name(status_of(program)));
    cJSON_AddStringToObject(report, "chip", program->card->chip.name);
    if (!program->was_stopped) {
        cJSON_AddNumberToObject(report, "exit_status", program->own_status);
    }
    cJSON_AddItemReferenceToObject(report, "launches", program->reports);
    json_add_findings(report, program->host);
    return json_valid_text(report);
}

// A launch gets a little longer, in which to end by itself and say where it was.
static bool is_overdue(const aicsim_program *program)
{
    double limit_s = program->settings.timeout_s;
    double grace_s = program->is_launching ? STAGE_LAUNCH_GRACE_S : 0;
    return limit_s > 0 && seconds_since(program->start_us) >= limit_s + grace_s;
}

const char *program_handle_signal(aicsim_program *program, int signal_number, void *signal_info, void *signal_context)
{
    bool in_launch = engine_handle_signal(signal_number, signal_info, signal_context);
    if (signal_number == SIGALRM && !is_overdue(program)) {
        return NULL;
    }
    const char *pc = engine_signal_pc(signal_context);
    const void *address = signal_number == SIGSEGV ? ((const siginfo_t *)signal_info)->si_addr : NULL;
    if (program->is_running && !in_launch && !program->is_launching) {
        // Anywhere else the C library may hold a lock that the report needs.
        bool in_program = kernel_contains_pc(program->module, pc);
        bool in_copy = signal_number == SIGSEGV && program->request && program->request->what == REQUEST_COPY;
        if (in_program || in_copy || gm_find(program->card->memory, (uintptr_t)address)) {
            program->signal_number = signal_number;
            program->signal_address = address;
            // Sites are return addresses, which lie just past their instruction.
            program->signal_pc = in_program ? pc + 1 : NULL;
            program_stop(program);
        }
    }
    return signal_number == SIGALRM ? "the program passed its time limit" : NULL;
}

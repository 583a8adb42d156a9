// The client's side of a worker.
#include "sim/worker/worker.h"

#include "aicsim/timeline.h"
#include "sim/worker/process.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { PATIENCE_MS = 50 };

struct aicsim_worker {
    worker_process process;
    // While it is busy.
    const aicsim_request *request;
    aicsim_report *report;
    bool is_over;
    aicsim_arrays *reference_inputs;
    last_words said;
};

aicsim_worker *aicsim_worker_create(void)
{
    return g_new0(aicsim_worker, 1);
}

void aicsim_worker_destroy(aicsim_worker *worker)
{
    if (worker) {
        worker_stop(worker);
        process_end(&worker->process);
        g_free(worker);
    }
}

bool worker_is_busy(const aicsim_worker *worker)
{
    return worker->request != NULL;
}

static aicsim_result *explain_death(const last_words *said, int status)
{
    g_autofree char *message = NULL;
    if (said->signal_number == SIGALRM) {
        return said->was_in_host_code ? aicsim_result_invalid(said->reason) : aicsim_result_stopped(true, said->reason);
    }
    if (said->signal_number) {
        message = g_strdup_printf("%s with SIG%s", said->reason, sigabbrev_np(said->signal_number));
        return aicsim_result_invalid(message);
    }
    if (WIFEXITED(status)) { // a kernel's call of exit is a finding, and does not end the process
        message = g_strdup_printf("the host step called exit(%d); to turn a case down, call aicsim_refuse",
                                  WEXITSTATUS(status));
        return aicsim_result_invalid(message);
    }
    if (WTERMSIG(status) == SIGKILL) {
        return aicsim_result_invalid("the run was killed, as it is when the host runs out of memory");
    }
    if (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGHUP) {
        return aicsim_result_invalid("the run was interrupted");
    }
    message = g_strdup_printf("the run died of a signal (%s) outside the kernel's own code: either the kernel "
                              "damaged the simulator's memory, or this is a fault in aicsim",
                              g_strsignal(WTERMSIG(status)));
    return aicsim_result_stopped(false, message);
}

// A run that ended before it named its files may have had the folder's as input, so the folder is then left alone.
static void report_death(aicsim_worker *worker)
{
    aicsim_result *result = explain_death(&worker->said, process_end(&worker->process));
    aicsim_request wishes = {.wishes = worker->request->wishes};
    wishes.out = worker->report->files_read->len > 0 ? worker->request->out : NULL;
    report_describe(worker->report, result, &wishes);
    worker->report->figures.ending = worker->said.signal_number == SIGALRM ? AICSIM_TIMED_OUT : AICSIM_DIED;
    aicsim_result_destroy(result);
    worker->is_over = true;
}

void worker_begin(aicsim_worker *worker, const aicsim_request *request)
{
    worker->request = request;
    worker->report = report_create();
    worker->is_over = false;
    worker->reference_inputs = arrays_create();
    worker->said = (last_words){0};
    if (!process_is_fit(&worker->process)) {
        process_end(&worker->process);
    }
    g_autofree char *error = NULL;
    if (!worker->process.pid && !process_start(&worker->process, &error)) {
        report_refuse(worker->report, AICSIM_DIED, error, request);
        worker->is_over = true;
    } else if (!request_send(request, worker->process.channel)) {
        report_death(worker);
    }
}

static bool answer_reference(aicsim_worker *worker, const char *params)
{
    const aicsim_request *request = worker->request;
    g_autoptr(aicsim_arrays) expected = arrays_create();
    bool succeeded = request->reference(request->reference_context, params, worker->reference_inputs, expected);
    return arrays_send(expected, worker->process.channel, MESSAGE_OUTPUT) &&
           channel_send(worker->process.channel, MESSAGE_REFERENCE_DONE, &succeeded, sizeof succeeded, -1);
}

static void pass_on_progress(const aicsim_options *options, wire_reader *wire)
{
    run_progress progress;
    wire_take(wire, &progress, sizeof progress);
    options->progress(options->progress_context, progress.instructions, progress.done, progress.simulated_us);
}

static void pass_on_step(const aicsim_request *request, wire_reader *wire)
{
    step_count count;
    wire_take(wire, &count, sizeof count);
    request->step(request->step_context, wire_take_text(wire), count.done, count.total);
}

static void take_files_read(aicsim_report *report, const char *paths, size_t size_bytes)
{
    for (size_t start = 0; start < size_bytes; start += strlen(paths + start) + 1) {
        g_ptr_array_add(report->files_read, g_strdup(paths + start));
    }
}

static bool take_report(aicsim_worker *worker, wire_reader *wire)
{
    aicsim_report *report = worker->report;
    worker->is_over = report_take(report, wire);
    // A faulty kernel may have damaged the process.
    if (worker->is_over && report->figures.status == AICSIM_FAULT) {
        process_end(&worker->process);
    }
    return worker->is_over;
}

static bool was_asked_for(const aicsim_request *request, message_kind kind)
{
    switch (kind) {
    case MESSAGE_PRINT:
        return request->wishes.prints;
    case MESSAGE_PROGRESS:
        return request->wishes.tells_progress;
    case MESSAGE_STEP:
        return request->step != NULL;
    case MESSAGE_ASK_REFERENCE:
        return request->wishes.has_reference;
    default:
        return true;
    }
}

// False if the worker is no longer to be trusted.
static bool take_message(aicsim_worker *worker, channel_message *message)
{
    const aicsim_request *request = worker->request;
    switch (message->kind) {
    case MESSAGE_INPUT:
        return arrays_receive(worker->reference_inputs, message);
    case MESSAGE_OUTPUT:
        return arrays_receive(worker->report->outputs, message);
    case MESSAGE_PRINT:
        request->options.print(request->options.print_context, message->bytes);
        return true;
    case MESSAGE_PROGRESS:
        pass_on_progress(&request->options, &message->body);
        return true;
    case MESSAGE_STEP:
        pass_on_step(request, &message->body);
        return true;
    case MESSAGE_FILES_READ:
        take_files_read(worker->report, message->bytes, message->body.left_bytes);
        return true;
    case MESSAGE_ASK_REFERENCE:
        return answer_reference(worker, message->bytes);
    case MESSAGE_TIMELINE:
        worker->report->timeline = aicsim_timeline_parse(message->bytes, message->body.left_bytes, NULL);
        return worker->report->timeline != NULL;
    case MESSAGE_REPORT:
        return take_report(worker, &message->body);
    case MESSAGE_LAST_WORDS:
        wire_take(&message->body, &worker->said, sizeof worker->said);
        return false;
    default:
        return false;
    }
}

static void receive_one(aicsim_worker *worker)
{
    g_auto(channel_message) message = {0};
    if (!channel_receive(worker->process.channel, &message) || !was_asked_for(worker->request, message.kind) ||
        !take_message(worker, &message)) {
        report_death(worker);
    }
}

static bool has_message(const aicsim_worker *worker)
{
    return poll(&(struct pollfd){worker->process.channel, POLLIN, 0}, 1, 0) > 0;
}

void workers_attend(aicsim_worker *const *workers, size_t count)
{
    g_autofree struct pollfd *channels = g_new(struct pollfd, count);
    int wait_ms = PATIENCE_MS;
    for (size_t i = 0; i < count; i++) {
        channels[i] = (struct pollfd){.fd = -1, .events = POLLIN}; // poll passes over it
        if (!worker_is_busy(workers[i])) {
            continue;
        }
        if (workers[i]->is_over) {
            wait_ms = 0;
        } else {
            channels[i].fd = workers[i]->process.channel;
        }
    }
    bool is_quiet = poll(channels, count, wait_ms) == 0;
    for (size_t i = 0; i < count; i++) {
        if (channels[i].revents) {
            receive_one(workers[i]);
        } else if (is_quiet && channels[i].fd >= 0 && process_has_ended(&workers[i]->process) &&
                   !has_message(workers[i])) {
            report_death(workers[i]); // a fork of it keeps the channel open
        }
    }
}

aicsim_report *worker_collect(aicsim_worker *worker)
{
    if (!worker_is_busy(worker) || !worker->is_over) {
        return NULL;
    }
    worker->request = NULL;
    g_clear_pointer(&worker->reference_inputs, arrays_destroy);
    arrays_close_files(worker->report->outputs);
    return g_steal_pointer(&worker->report);
}

void worker_stop(aicsim_worker *worker)
{
    if (worker_is_busy(worker)) {
        process_end(&worker->process);
        worker->is_over = true;
        aicsim_report_destroy(worker_collect(worker));
    }
}

aicsim_report *aicsim_worker_run(aicsim_worker *worker, const aicsim_request *request)
{
    g_autoptr(aicsim_worker) own = worker ? NULL : aicsim_worker_create();
    worker = worker ? worker : own;
    worker_begin(worker, request);
    while (!request->is_cancelled) {
        workers_attend(&worker, 1);
        aicsim_report *report = worker_collect(worker);
        if (report) {
            return report;
        }
    }
    worker_stop(worker);
    aicsim_report *report = report_create();
    report_refuse(report, AICSIM_CANCELLED, "the run was cancelled", request);
    return report;
}

// Contexts, streams and events. Work is done as soon as it is queued, which is one of the orders that a card allows.
// What they keep is who has waited for what, to tell when a program depends on that order.
#include "sim/exec/state.h"

enum { DEFAULT_CONTEXT, DEFAULT_STREAM };

static const char *const kind_names[] = {"context", "stream", "event"};

static handle *add_handle(aicsim_program *program, handle_kind kind)
{
    handle *added = g_new(handle, 1);
    *added = (handle){.kind = kind,
                      .stream_number = kind == HANDLE_STREAM ? program->stream_count++ : 0,
                      .over = g_array_new(FALSE, TRUE, sizeof(guint))};
    g_ptr_array_add(program->handles, added);
    return added;
}

static void free_handle(void *item)
{
    g_array_unref(((handle *)item)->over);
    g_free(item);
}

void handles_init(aicsim_program *program)
{
    program->handles = g_ptr_array_new_with_free_func(free_handle);
    program->over = g_array_new(FALSE, TRUE, sizeof(guint));
    program->context = add_handle(program, HANDLE_CONTEXT);
    add_handle(program, HANDLE_STREAM);
}

void handles_finish(aicsim_program *program)
{
    g_ptr_array_unref(program->handles);
    g_array_unref(program->over);
}

handle *handles_find(aicsim_program *program, void *pointer, handle_kind kind)
{
    handle *found = !pointer && kind == HANDLE_STREAM ? program->handles->pdata[DEFAULT_STREAM] : pointer;
    bool exists = g_ptr_array_find(program->handles, found, NULL) && found->kind == kind;
    if (exists && !found->destroyed) {
        return found;
    }
    program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_STATE, .rule = "handle"},
                   "the %s given to %s was %s", kind_names[kind], program->request->call,
                   exists ? "destroyed" : "never created");
    return NULL;
}

static void learn(launches_over *learner, const launches_over *known)
{
    g_array_set_size(learner, MAX(learner->len, known->len));
    for (guint i = 0; i < known->len; i++) {
        g_array_index(learner, guint, i) = MAX(g_array_index(learner, guint, i), g_array_index(known, guint, i));
    }
}

void handles_note_launch(handle *stream, guint launch)
{
    g_array_set_size(stream->over, MAX(stream->over->len, stream->stream_number + 1));
    g_array_index(stream->over, guint, stream->stream_number) = launch;
}

bool handles_is_over(const launches_over *over, guint stream_number, guint launch)
{
    return (stream_number < over->len ? g_array_index(over, guint, stream_number) : 0) >= launch;
}

aclError handles_create(aicsim_program *program, const program_request *request)
{
    handle *created = add_handle(program, request->kind);
    if (request->kind == HANDLE_CONTEXT) {
        program->context = created;
        program->has_device = true;
    }
    *(void **)request->answer = created;
    return ACL_SUCCESS;
}

aclError handles_destroy(aicsim_program *program, const program_request *request)
{
    handle *found = handles_find(program, request->handle, request->kind);
    if (!found) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (request->kind == HANDLE_STREAM) {
        learn(program->over, found->over);
    }
    found->destroyed =
        found != program->handles->pdata[DEFAULT_CONTEXT] && found != program->handles->pdata[DEFAULT_STREAM];
    return ACL_SUCCESS;
}

aclError handles_set_context(aicsim_program *program, const program_request *request)
{
    handle *found = handles_find(program, request->handle, HANDLE_CONTEXT);
    program->context = found ? found : program->context;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

// A launch has no way to fail, so the next wait does.
static aclError take_launch_error(aicsim_program *program)
{
    aclError error = program->launch_error;
    program->launch_error = ACL_SUCCESS;
    return error;
}

aclError handles_sync(aicsim_program *program, const program_request *request)
{
    const handle *found = handles_find(program, request->handle, request->kind);
    if (!found) {
        return ACL_ERROR_INVALID_PARAM;
    }
    learn(program->over, found->over);
    return take_launch_error(program);
}

aclError handles_sync_device(aicsim_program *program, const program_request *request)
{
    (void)request;
    for (guint i = 0; i < program->handles->len; i++) {
        learn(program->over, ((const handle *)program->handles->pdata[i])->over);
    }
    return take_launch_error(program);
}

aclError handles_record(aicsim_program *program, const program_request *request)
{
    handle *event = handles_find(program, request->handle, HANDLE_EVENT);
    const handle *stream = event ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
    if (!stream) {
        return ACL_ERROR_INVALID_PARAM;
    }
    event->is_recorded = request->number;
    event->recorded_us = program->device_us;
    g_array_set_size(event->over, 0);
    if (event->is_recorded) {
        learn(event->over, stream->over);
    }
    return ACL_SUCCESS;
}

aclError handles_wait(aicsim_program *program, const program_request *request)
{
    const handle *event = handles_find(program, request->handle, HANDLE_EVENT);
    handle *stream = event ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
    if (!stream) {
        return ACL_ERROR_INVALID_PARAM;
    }
    learn(stream->over, event->over);
    return ACL_SUCCESS;
}

aclError handles_elapsed(aicsim_program *program, const program_request *request)
{
    const handle *start = handles_find(program, request->handle, HANDLE_EVENT);
    const handle *end = start ? handles_find(program, request->later_event, HANDLE_EVENT) : NULL;
    if (!end) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (!start->is_recorded || !end->is_recorded) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_STATE, .rule = "unrecorded"},
                              "%s is given an event that is not recorded", request->call);
    }
    *(float *)request->answer = (float)((end->recorded_us - start->recorded_us) / 1000);
    return ACL_SUCCESS;
}

// The device, and the lives of contexts, streams and events.
#include "sim/exec/state.h"

static const char *const kind_names[] = {"context", "stream", "event"};

static handle *add_handle(aicsim_program *program, handle_kind kind)
{
    handle *added = g_new(handle, 1);
    *added = (handle){.kind = kind, .over = streams_nothing_over()};
    if (kind == HANDLE_STREAM) {
        added->context = program->context;
        added->stream_number = program->stream_count++;
    }
    g_hash_table_add(program->handles, added);
    return added;
}

// It becomes the current one.
static handle *add_context(aicsim_program *program)
{
    program->context = add_handle(program, HANDLE_CONTEXT);
    program->context->default_stream = add_handle(program, HANDLE_STREAM);
    return program->context;
}

static void free_handle(void *item)
{
    g_array_unref(((handle *)item)->over);
    g_free(item);
}

void handles_init(aicsim_program *program)
{
    program->handles = g_hash_table_new_full(NULL, NULL, free_handle, NULL);
}

void handles_finish(aicsim_program *program)
{
    g_hash_table_unref(program->handles);
}

static bool exists(const aicsim_program *program, const handle *given, handle_kind kind)
{
    return g_hash_table_contains(program->handles, given) && given->kind == kind;
}

handle *handles_find(aicsim_program *program, void *pointer, handle_kind kind)
{
    handle *found = !pointer && kind == HANDLE_STREAM && program->context ? program->context->default_stream : pointer;
    const host_problem problem = {FINDING_STATE, .rule = "handle"};
    if (!exists(program, found, kind)) {
        program_report(program, ACL_ERROR_INVALID_PARAM, problem, "the %s given to %s was never created",
                       kind_names[kind], program->request->call);
        return NULL;
    }
    if (found->destroyed_by) {
        program_report(program, ACL_ERROR_INVALID_PARAM, problem, "the %s given to %s was destroyed by %s",
                       kind_names[kind], program->request->call, found->destroyed_by);
        return NULL;
    }
    return found;
}

// A launch has no way to fail, so the next wait does.
static aclError take_launch_error(aicsim_program *program)
{
    aclError error = program->launch_error;
    program->launch_error = ACL_SUCCESS;
    return error;
}

// Its streams go with it, once their work is over.
static void destroy_context(aicsim_program *program, handle *context)
{
    g_autoptr(GList) handles = g_hash_table_get_keys(program->handles);
    for (const GList *next = handles; next; next = next->next) {
        handle *stream = next->data;
        if (stream->context == context && !stream->destroyed_by) {
            streams_wait(program, stream);
            stream->destroyed_by = program->request->call;
        }
    }
    context->destroyed_by = program->request->call;
    if (program->default_context == context) {
        program->default_context = NULL;
    }
    if (program->context == context) {
        program->context = program->default_context;
    }
}

aclError handles_set_device(aicsim_program *program, const program_request *request)
{
    (void)request;
    program->device_uses++;
    if (!program->default_context) {
        program->default_context = add_context(program);
    }
    program->context = program->default_context;
    return ACL_SUCCESS;
}

// Clean-up code resets what it may never have set, so that is an error with no finding.
aclError handles_reset_device(aicsim_program *program, const program_request *request)
{
    if (program->device_uses == 0) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    program->device_uses = request->is_forced ? 0 : program->device_uses - 1;
    if (program->device_uses == 0) {
        destroy_context(program, program->default_context);
    }
    return ACL_SUCCESS;
}

aclError handles_create(aicsim_program *program, const program_request *request)
{
    handle *created = request->kind == HANDLE_CONTEXT ? add_context(program) : add_handle(program, request->kind);
    created->flags = request->number;
    *(void **)request->answer = created;
    return ACL_SUCCESS;
}

static bool is_implicit(const aicsim_program *program, const handle *found)
{
    return found == program->default_context || (found->context && found->context->default_stream == found);
}

aclError handles_destroy(aicsim_program *program, const program_request *request)
{
    if (!request->handle) {
        return ACL_ERROR_INVALID_PARAM; // as for a free of what was never allocated
    }
    handle *found = request->handle;
    if (exists(program, found, request->kind) && found->context && found->context->destroyed_by) {
        return program_report(program, ACL_ERROR_RT_CONTEXT_NULL,
                              (host_problem){FINDING_STATE, .is_warning = true, "late", "destroy the stream first"},
                              "%s comes after %s, which has ended the stream's context", request->call,
                              found->context->destroyed_by);
    }
    if (!handles_find(program, found, request->kind)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (is_implicit(program, found)) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_STATE, .rule = "default"},
                              "%s is given the default %s, which the program did not create", request->call,
                              kind_names[request->kind]);
    }
    if (request->kind == HANDLE_CONTEXT) {
        destroy_context(program, found);
    } else if (request->kind == HANDLE_STREAM && !request->is_forced) {
        streams_wait(program, found);
    }
    found->destroyed_by = request->call;
    return ACL_SUCCESS;
}

aclError handles_set_context(aicsim_program *program, const program_request *request)
{
    handle *found = handles_find(program, request->handle, HANDLE_CONTEXT);
    if (!found) {
        return ACL_ERROR_INVALID_PARAM;
    }
    program->context = found;
    return ACL_SUCCESS;
}

aclError handles_sync(aicsim_program *program, const program_request *request)
{
    const handle *found = handles_find(program, request->handle, request->kind);
    if (!found) {
        return ACL_ERROR_INVALID_PARAM;
    }
    streams_wait(program, found);
    return take_launch_error(program);
}

aclError handles_sync_device(aicsim_program *program, const program_request *request)
{
    (void)request;
    g_autoptr(GList) handles = g_hash_table_get_keys(program->handles);
    for (const GList *next = handles; next; next = next->next) {
        streams_wait(program, next->data);
    }
    return take_launch_error(program);
}

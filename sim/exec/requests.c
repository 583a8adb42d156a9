// Serves a program's requests, and itself answers those about the runtime and the device.
#include "sim/base/c_locale.h"
#include "sim/exec/state.h"

#include <inttypes.h>

// Libraries call these in case nobody has, and expect the errors.
static aclError init(aicsim_program *program, const program_request *request)
{
    (void)request;
    bool is_repeated = program->is_initialised;
    program->is_initialised = true;
    program->is_finalised = false;
    return is_repeated ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

static aclError finalise(aicsim_program *program, const program_request *request)
{
    (void)request;
    bool is_repeated = program->is_finalised;
    program->is_initialised = false;
    program->is_finalised = true;
    return is_repeated ? ACL_ERROR_REPEAT_FINALIZE : ACL_SUCCESS;
}

static aclError last_error(aicsim_program *program, const program_request *request)
{
    aclError error = program->last_error;
    program->last_error = request->number ? ACL_SUCCESS : error;
    return error;
}

// Programs ask this to learn whether a device is set, so it is no finding if none is.
static aclError get_device(aicsim_program *program, const program_request *request)
{
    if (!program->context) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    *(int32_t *)request->answer = (int32_t)program->device_id;
    return ACL_SUCCESS;
}

static aclError count_cores(aicsim_program *program, const program_request *request)
{
    switch (request->number) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
        *(int64_t *)request->answer = program->card->chip.cube_cores;
        return ACL_SUCCESS;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
        *(int64_t *)request->answer = program->card->chip.vector_cores;
        return ACL_SUCCESS;
    default:
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_UNSUPPORTED, .rule = "device"},
                              "%s asks for attribute %" PRIu64 ", and aicsim knows only the numbers of cores",
                              request->call, request->number);
    }
}

static aclError answer(aicsim_program *program, const program_request *request)
{
    const chip_hardware *chip = &program->card->chip;
    switch (request->what) {
    case REQUEST_LAST_MESSAGE:
        g_free(program->given_message);
        *(const char **)request->answer = program->given_message = g_steal_pointer(&program->last_message);
        break;
    case REQUEST_CHIP_NAME:
        *(const char **)request->answer = chip->name;
        break;
    case REQUEST_L2_BYTES:
        *(int64_t *)request->answer = (int64_t)chip->l2_bytes;
        break;
    case REQUEST_FREE_BYTES:
        *(size_t *)request->answer = chip->memory_bytes[ISA_GM] - program->allocated_bytes;
        break;
    case REQUEST_TOTAL_BYTES:
        *(size_t *)request->answer = chip->memory_bytes[ISA_GM];
        break;
    case REQUEST_GET_CONTEXT:
        *(void **)request->answer = program->context;
        return program->context ? ACL_SUCCESS : ACL_ERROR_RT_CONTEXT_NULL;
    case REQUEST_DEFAULT_STREAM:
        *(void **)request->answer = program->context->default_stream;
        break;
    default:
        *(uint32_t *)request->answer = (uint32_t)request->number;
    }
    return ACL_SUCCESS;
}

static aclError give_up(aicsim_program *program, const program_request *request)
{
    program_report(program, ACL_SUCCESS, (host_problem){FINDING_CRASH, .rule = "trap"}, "%s", request->call);
    program_stop(program);
    return ACL_ERROR_INVALID_PARAM;
}

static const struct {
    aclError (*serve)(aicsim_program *program, const program_request *request);
    bool answers;
} services[REQUEST_KIND_COUNT] = {
    [REQUEST_INIT] = {.serve = init},
    [REQUEST_FINALIZE] = {.serve = finalise},
    [REQUEST_LAST_ERROR] = {.serve = last_error},
    [REQUEST_LAST_MESSAGE] = {.serve = answer, .answers = true},
    [REQUEST_SET_DEVICE] = {.serve = handles_set_device},
    [REQUEST_RESET_DEVICE] = {.serve = handles_reset_device},
    [REQUEST_GET_DEVICE] = {.serve = get_device, .answers = true},
    [REQUEST_L2_BYTES] = {.serve = answer, .answers = true},
    [REQUEST_CONSTANT] = {.serve = answer, .answers = true},
    [REQUEST_CORE_COUNT] = {.serve = count_cores, .answers = true},
    [REQUEST_CHIP_NAME] = {.serve = answer, .answers = true},
    [REQUEST_FREE_BYTES] = {.serve = answer, .answers = true},
    [REQUEST_TOTAL_BYTES] = {.serve = answer, .answers = true},
    [REQUEST_SYNC_ADDRESS] = {.serve = allocations_sync_address, .answers = true},
    [REQUEST_CREATE] = {.serve = handles_create, .answers = true},
    [REQUEST_DESTROY] = {.serve = handles_destroy},
    [REQUEST_SET_CONTEXT] = {.serve = handles_set_context},
    [REQUEST_GET_CONTEXT] = {.serve = answer, .answers = true},
    [REQUEST_DEFAULT_STREAM] = {.serve = answer, .answers = true},
    [REQUEST_SYNC_DEVICE] = {.serve = handles_sync_device},
    [REQUEST_SYNC] = {.serve = handles_sync},
    [REQUEST_RECORD] = {.serve = events_record},
    [REQUEST_RESET_EVENT] = {.serve = events_reset},
    [REQUEST_WAIT] = {.serve = events_wait},
    [REQUEST_ELAPSED] = {.serve = events_elapsed, .answers = true},
    [REQUEST_ALLOCATE] = {.serve = allocations_allocate, .answers = true},
    [REQUEST_FREE] = {.serve = allocations_free},
    [REQUEST_LOCATE] = {.serve = allocations_locate, .answers = true},
    [REQUEST_HOST_READ] = {.serve = streams_host_access},
    [REQUEST_HOST_WRITE] = {.serve = streams_host_access},
    [REQUEST_COPY] = {.serve = copies_serve},
    [REQUEST_LAUNCH] = {.serve = launches_serve},
    [REQUEST_GIVE_UP] = {.serve = give_up},
};

static bool needs_device(const program_request *request)
{
    switch (request->what) {
    case REQUEST_CREATE:
        return request->kind != HANDLE_CONTEXT;
    case REQUEST_ALLOCATE:
    case REQUEST_LAUNCH:
        return request->place == PLACE_DEVICE;
    case REQUEST_DEFAULT_STREAM:
    case REQUEST_SYNC_DEVICE:
        return true;
    default:
        return false;
    }
}

static bool names_device(const program_request *request)
{
    return request->what == REQUEST_SET_DEVICE || request->what == REQUEST_RESET_DEVICE ||
           request->what == REQUEST_CORE_COUNT || request->what == REQUEST_L2_BYTES ||
           (request->what == REQUEST_CREATE && request->kind == HANDLE_CONTEXT);
}

// Programs name whichever card was free on their author's server, so any number will do until one is in use.
static bool is_the_device(aicsim_program *program, int64_t device_id)
{
    if (!program->context && device_id >= 0) {
        program->device_id = device_id;
    }
    return device_id == program->device_id;
}

static aclError check_and_serve(aicsim_program *program, const program_request *request)
{
    if (services[request->what].answers && !request->answer) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "null"},
                              "%s is given a null pointer for its answer", request->call);
    }
    if (names_device(request) && !is_the_device(program, request->device)) {
        return program_report(
            program, ACL_ERROR_RT_INVALID_DEVICEID, (host_problem){FINDING_UNSUPPORTED, .rule = "device"},
            "%s names device %" PRId64 ", and aicsim has one card, which is device %" PRId64 " in this program",
            request->call, request->device, program->device_id);
    }
    if (needs_device(request) && !program->context) {
        return program_report(program, ACL_ERROR_RT_CONTEXT_NULL,
                              (host_problem){FINDING_STATE, .rule = "no-device", "call aclrtSetDevice(0) first"},
                              "%s comes while no device is set", request->call);
    }
    return services[request->what].serve(program, request);
}

aclError requests_serve(void *context, const program_request *request)
{
    USE_C_LOCALE;
    aicsim_program *program = context;
    g_rec_mutex_lock(&program->lock);
    if (program->is_launching) {
        // This thread held the lock already, so the request is the kernel's.
        g_rec_mutex_unlock(&program->lock);
        engine_runtime.trap(request->pc, "only host code can call ACL or launch a kernel");
    }
    program->request = request;
    aclError error = check_and_serve(program, request);
    program->request = NULL;
    g_rec_mutex_unlock(&program->lock);
    return error;
}

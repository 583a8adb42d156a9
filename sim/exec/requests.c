// Serves a program's requests, and itself answers those about the runtime and the device.
#include "sim/base/c_locale.h"
#include "sim/exec/state.h"

#include <inttypes.h>

static aclError init(aicsim_program *program, const program_request *request)
{
    bool is_repeated = program->is_initialised && request->what == REQUEST_INIT;
    program->is_initialised = request->what == REQUEST_INIT;
    // Libraries call it in case nobody has, and expect this answer.
    return is_repeated ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

static aclError last_error(aicsim_program *program, const program_request *request)
{
    aclError error = program->last_error;
    program->last_error = request->number ? ACL_SUCCESS : error;
    return error;
}

static aclError set_device(aicsim_program *program, const program_request *request)
{
    program->has_device = request->what == REQUEST_SET_DEVICE;
    program->context = program->handles->pdata[0];
    return ACL_SUCCESS;
}

static aclError answer(aicsim_program *program, const program_request *request)
{
    const chip_hardware *chip = &program->card->chip;
    switch (request->what) {
    case REQUEST_LAST_MESSAGE:
        *(const char **)request->answer = program->last_message;
        break;
    case REQUEST_CHIP_NAME:
        *(const char **)request->answer = chip->name;
        break;
    case REQUEST_CORE_COUNT:
        *(int64_t *)request->answer =
            request->number == ACL_DEV_ATTR_VECTOR_CORE_NUM ? chip->vector_cores : chip->cube_cores;
        break;
    case REQUEST_FREE_BYTES:
        *(size_t *)request->answer = chip->hbm_bytes - program->allocated_bytes;
        break;
    case REQUEST_TOTAL_BYTES:
        *(size_t *)request->answer = chip->hbm_bytes;
        break;
    case REQUEST_GET_CONTEXT:
        *(void **)request->answer = program->context;
        break;
    default:
        *(uint32_t *)request->answer = (uint32_t)request->number;
    }
    return ACL_SUCCESS;
}

static aclError give_up(aicsim_program *program, const program_request *request)
{
    program_report(program, 0, (host_problem){FINDING_CRASH, .rule = "trap"}, "%s", request->call);
    program_stop(program);
    return ACL_ERROR_INVALID_PARAM;
}

static const struct {
    aclError (*serve)(aicsim_program *program, const program_request *request);
    bool answers, needs_device;
} services[REQUEST_KIND_COUNT] = {
    [REQUEST_INIT] = {.serve = init},
    [REQUEST_FINALIZE] = {.serve = init},
    [REQUEST_LAST_ERROR] = {.serve = last_error},
    [REQUEST_LAST_MESSAGE] = {.serve = answer, .answers = true},
    [REQUEST_SET_DEVICE] = {.serve = set_device},
    [REQUEST_RESET_DEVICE] = {.serve = set_device},
    [REQUEST_CONSTANT] = {.serve = answer, .answers = true},
    [REQUEST_CORE_COUNT] = {.serve = answer, .answers = true},
    [REQUEST_CHIP_NAME] = {.serve = answer, .answers = true},
    [REQUEST_FREE_BYTES] = {.serve = answer, .answers = true},
    [REQUEST_TOTAL_BYTES] = {.serve = answer, .answers = true},
    [REQUEST_SYNC_ADDRESS] = {.serve = allocations_sync_address, .answers = true},
    [REQUEST_CREATE] = {.serve = handles_create, .answers = true},
    [REQUEST_DESTROY] = {.serve = handles_destroy},
    [REQUEST_SET_CONTEXT] = {.serve = handles_set_context},
    [REQUEST_GET_CONTEXT] = {.serve = answer, .answers = true},
    [REQUEST_SYNC_DEVICE] = {.serve = handles_sync_device},
    [REQUEST_SYNC] = {.serve = handles_sync},
    [REQUEST_RECORD] = {.serve = handles_record},
    [REQUEST_WAIT] = {.serve = handles_wait},
    [REQUEST_ELAPSED] = {.serve = handles_elapsed, .answers = true},
    [REQUEST_ALLOCATE] = {.serve = allocations_allocate, .answers = true, .needs_device = true},
    [REQUEST_FREE] = {.serve = allocations_free},
    [REQUEST_COPY] = {.serve = copies_serve},
    [REQUEST_LAUNCH] = {.serve = launches_serve, .needs_device = true},
    [REQUEST_GIVE_UP] = {.serve = give_up},
};

static aclError check_and_serve(aicsim_program *program, const program_request *request)
{
    if (services[request->what].answers && !request->answer) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "null"},
                              "%s is given a null pointer for its answer", request->call);
    }
    if (request->device != 0) {
        return program_report(
            program, ACL_ERROR_RT_INVALID_DEVICEID, (host_problem){FINDING_UNSUPPORTED, .rule = "device"},
            "%s names device %" PRId64 ", and aicsim has only device 0", request->call, request->device);
    }
    if (services[request->what].needs_device && !request->on_host && !program->has_device) {
        program->has_device = true;
        program_report(program, 0,
                       (host_problem){FINDING_STATE, .is_warning = true, "no-device", "call aclrtSetDevice(0) first"},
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

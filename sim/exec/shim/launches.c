#include "sim/exec/shim/link.h"

program_link aicsim_shim_link;

// From <<<>>> to the entry that it stands before.
static _Thread_local program_request configured;
static _Thread_local aclError launch_status;

static harness_mode kernel_mode;
static uint64_t tiling_key;

aclError aicsim_shim_ask(const program_request *request)
{
    return aicsim_shim_link.serve ? aicsim_shim_link.serve(aicsim_shim_link.program, request) : ACL_ERROR_INVALID_PARAM;
}

void aicsim_set_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void *stream, const void *caller)
{
    configured = (program_request){
        .pc = caller ? caller : CALLER,
        .stream = stream,
        .launch = {.is_configured = true, .blocks = blocks, .dynamic_ub_bytes = dynamic_ub_bytes},
    };
}

void aicsim_run_launch(const char *name, const char *symbol, const void *arguments)
{
    program_request request = configured;
    configured = (program_request){0};
    request.what = REQUEST_LAUNCH;
    request.call = name;
    request.pc = request.pc ? request.pc : CALLER;
    request.launch.symbol = symbol;
    request.launch.arguments = arguments;
    launch_status = aicsim_shim_ask(&request);
}

uint32_t aicsim_launch_status(void)
{
    return launch_status;
}

// The calls of tikicpulib.h.

void *aicsim_harness_allocate(size_t size)
{
    void *pointer = NULL;
    aicsim_shim_ask(
        &(program_request){REQUEST_ALLOCATE, "GmAlloc", CALLER, &pointer, .number = size, .place = PLACE_SHARED});
    return pointer;
}

void aicsim_harness_free(void *pointer)
{
    aicsim_shim_ask(&(program_request){REQUEST_FREE, "GmFree", CALLER, .handle = pointer, .place = PLACE_SHARED});
}

void aicsim_harness_set_mode(harness_mode mode)
{
    kernel_mode = mode;
}

void aicsim_harness_set_tiling_key(uint64_t key)
{
    tiling_key = key;
}

uint64_t aicsim_harness_tiling_key(void)
{
    return tiling_key;
}

void aicsim_harness_set_launch(uint64_t blocks)
{
    aicsim_set_launch(blocks, 0, NULL, CALLER);
    configured.place = PLACE_SHARED;
    configured.launch.mode = kernel_mode;
}

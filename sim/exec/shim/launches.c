#include "sim/exec/shim/link.h"

program_link aicsim_shim_link;

// From <<<>>> to the entry that it stands before.
static _Thread_local program_request configured;

aclError aicsim_shim_ask(const program_request *request)
{
    return aicsim_shim_link.serve ? aicsim_shim_link.serve(aicsim_shim_link.program, request) : ACL_ERROR_INVALID_PARAM;
}

void aicsim_set_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void *stream)
{
    configured = (program_request){
        .pc = CALLER,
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
    aicsim_shim_ask(&request);
}

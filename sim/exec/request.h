// The seam between a whole program and the simulator. The shim that is linked into the program words each ACL call and
// each launch as one request.
#pragma once

#include "acl/acl.h"
#include "aicsim/runtime.h"

#include <stdbool.h>

typedef enum { HANDLE_CONTEXT, HANDLE_STREAM, HANDLE_EVENT } handle_kind;

// What each request uses beside `call` and `pc`. `answer` points to whatever the call's own pointer does.
typedef enum {
    REQUEST_INIT,
    REQUEST_FINALIZE,
    REQUEST_LAST_ERROR,   // `number` is 1 to forget it
    REQUEST_LAST_MESSAGE, // answer
    REQUEST_SET_DEVICE,   // device
    REQUEST_RESET_DEVICE, // device
    REQUEST_CONSTANT,     // answer gets the 32 bits of `number`
    REQUEST_CORE_COUNT,   // answer, device; `number` is an aclrtDevAttr
    REQUEST_CHIP_NAME,    // answer
    REQUEST_FREE_BYTES,   // answer
    REQUEST_TOTAL_BYTES,  // answer
    REQUEST_SYNC_ADDRESS, // answer
    REQUEST_CREATE,       // answer, kind, device
    REQUEST_DESTROY,      // handle, kind
    REQUEST_SET_CONTEXT,  // handle
    REQUEST_GET_CONTEXT,  // answer
    REQUEST_SYNC_DEVICE,  //
    REQUEST_SYNC,         // handle, kind
    REQUEST_RECORD,       // handle, stream; `number` is 0 to reset the event
    REQUEST_WAIT,         // handle, stream
    REQUEST_ELAPSED,      // answer, handle, later_event
    REQUEST_ALLOCATE,     // answer, on_host; `number` of bytes
    REQUEST_FREE,         // handle, on_host
    REQUEST_COPY,         // copy, stream
    REQUEST_LAUNCH,       // launch, stream
    REQUEST_GIVE_UP,      // `call` says why
    REQUEST_KIND_COUNT,
} request_kind;

typedef struct {
    void *target;
    const void *source;
    uint64_t row_bytes, rows;
    uint64_t target_pitch_bytes, source_pitch_bytes; // of a single row: how much the caller says there is room for
    bool fills, is_async;
    uint8_t fill_value;
} copy_request;

typedef struct {
    const char *symbol; // for program_launched_entry
    bool is_configured; // false if the entry was called without <<<>>>
    uint64_t blocks, dynamic_ub_bytes;
    const void *arguments;
} launch_details;

typedef struct {
    request_kind what;
    const char *call;
    const void *pc;
    void *answer, *handle, *stream, *later_event;
    int64_t device;
    uint64_t number;
    handle_kind kind;
    bool on_host;
    copy_request copy;
    launch_details launch;
} program_request;

typedef struct {
    void *program;
    aclError (*serve)(void *program, const program_request *request);
    // The program has called exit. Returns only on a thread other than that of `main`, with the status to exit with.
    int (*leave)(void *program, int status);
} program_link;

// The program exports it as `aicsim_program_entry`.
typedef struct {
    aicsim_runtime *runtime; // what its calls go to; the simulator changes it for the length of a launch
    // Runs its constructors, then `main`.
    int (*start)(const program_link *link, int argc, char **argv);
    void (*run_destructors)(void);
} program_entry;

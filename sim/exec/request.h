// The seam between a whole program and the simulator. The shim that is linked into the program words each ACL call and
// each launch as one request.
#pragma once

#include "acl/acl.h"
#include "aicsim/runtime.h"

#include <stdbool.h>

typedef enum { HANDLE_CONTEXT, HANDLE_STREAM, HANDLE_EVENT } handle_kind;

// Memory is from aclrtMalloc, aclrtMallocHost or the CPU harness's GmAlloc. A launch by that harness is PLACE_SHARED
// too.
typedef enum { PLACE_DEVICE, PLACE_HOST, PLACE_SHARED } memory_place;
typedef enum { HARNESS_MIXED, HARNESS_CUBE, HARNESS_VECTOR } harness_mode; // as KernelMode

enum { SYNC_AREA_BYTES = 512 };
// Beside an event's own flags. The call that made it decides what aclrtResetEvent does.
enum { EVENT_RESET_UNDEFINED = 1 << 29, EVENT_RESET_REFUSED = 1 << 30 };

// What each request uses beside `call` and `pc`. `answer` points to whatever the call's own pointer does.
typedef enum {
    REQUEST_INIT,
    REQUEST_FINALIZE,
    REQUEST_LAST_ERROR,     // `number` is 1 to forget it
    REQUEST_LAST_MESSAGE,   // answer
    REQUEST_SET_DEVICE,     // device
    REQUEST_RESET_DEVICE,   // device, is_forced
    REQUEST_GET_DEVICE,     // answer
    REQUEST_CONSTANT,       // answer gets the 32 bits of `number`
    REQUEST_CORE_COUNT,     // answer, device; `number` is an aclrtDevAttr
    REQUEST_L2_BYTES,       // answer, device
    REQUEST_CHIP_NAME,      // answer
    REQUEST_FREE_BYTES,     // answer
    REQUEST_TOTAL_BYTES,    // answer
    REQUEST_SYNC_ADDRESS,   // answer
    REQUEST_CREATE,         // answer, kind, device; `number` has an event's flags
    REQUEST_DESTROY,        // handle, kind, is_forced
    REQUEST_SET_CONTEXT,    // handle
    REQUEST_GET_CONTEXT,    // answer
    REQUEST_DEFAULT_STREAM, // answer
    REQUEST_SYNC_DEVICE,    // nothing
    REQUEST_SYNC,           // handle, kind
    REQUEST_RECORD,         // handle, stream
    REQUEST_RESET_EVENT,    // handle, stream
    REQUEST_WAIT,           // handle, stream
    REQUEST_ELAPSED,        // answer, handle, later_event
    REQUEST_ALLOCATE,       // answer, place; `number` of bytes
    REQUEST_FREE,           // handle, place
    REQUEST_LOCATE,         // answer, handle
    REQUEST_HOST_READ,      // `number` of bytes at `handle`
    REQUEST_HOST_WRITE,     // likewise
    REQUEST_COPY,           // copy, stream
    REQUEST_LAUNCH,         // launch, stream, place
    REQUEST_GIVE_UP,        // `call` says why
    REQUEST_KIND_COUNT,
} request_kind;

typedef struct {
    void *target;
    const void *source;
    uint64_t row_bytes, rows;
    uint64_t target_pitch_bytes, source_pitch_bytes; // of a single row: how much the caller says there is room for
    aclrtMemcpyKind kind;
    bool fills, is_2d, is_async;
    uint8_t fill_value;
} copy_request;

typedef struct {
    const char *symbol; // for program_launched_entry
    bool is_configured; // false if the entry was called without <<<>>>
    uint64_t blocks, dynamic_ub_bytes;
    const void *arguments;
    harness_mode mode;
} launch_details;

typedef struct {
    request_kind what;
    const char *call;
    const void *pc;
    void *answer, *handle, *stream, *later_event;
    int64_t device;
    uint64_t number;
    handle_kind kind;
    memory_place place;
    bool is_forced;
    copy_request copy;
    launch_details launch;
} program_request;

// The host addresses that queued work may still be using lie within this.
typedef struct {
    uintptr_t begin, end;
} watched_span;

enum { TILING_PIN_COUNT = 50 };

// What --set gives the fields of a TCubeTiling, in their order.
typedef struct {
    int32_t values[TILING_PIN_COUNT];
    bool is_set[TILING_PIN_COUNT];
    bool were_asked_for;
} tiling_pins;

typedef struct {
    void *program;
    aclError (*serve)(void *program, const program_request *request);
    // The program has called exit. Returns only on a thread other than that of `main`, with the status to exit with.
    int (*leave)(void *program, int status);
    const watched_span *watched;
    const struct aicsim_platform *platform;
    tiling_pins *pins;
} program_link;

// The program exports it as `aicsim_program_entry`.
typedef struct {
    aicsim_runtime *runtime; // what its calls go to; the simulator changes it for the length of a launch
    // Runs its constructors, then `main`.
    int (*start)(const program_link *link, int argc, char **argv);
    void (*run_destructors)(void);
} program_entry;

// A running program, as the files of this folder see it.
#pragma once

#include "sim/exec/program.h"
#include "sim/exec/request.h"
#include "sim/run/launch.h"

#include <setjmp.h>
#include <signal.h>

// Each launch, queued copy and recorded event is a piece of work, numbered from 1 as it is queued.
typedef struct {
    guint stream_number, number;
} work;

// For each stream, the number of its latest work that is known to be over. Streams past the end have 0.
typedef GArray work_over;

typedef struct handle {
    handle_kind kind;
    const char *destroyed_by;      // the call, or NULL
    struct handle *context;        // of a stream
    struct handle *default_stream; // of a context
    guint stream_number;
    work_over *over; // when a stream's next work starts, or when an event happens
    uint64_t flags;  // of an event, as are the rest
    work record;     // its number is 0 unless it is recorded
    double recorded_us;
    guint copies_before; // how many the program had made when it was recorded
} handle;

// An allocation of any place.
typedef struct {
    memory_place place;
    const char *name;
    uint8_t *data;
    uint64_t size_bytes;
    uint32_t allocated_site, freed_site;
    gm_allocation *allocation; // NULL on the host
    GArray *defined;           // of byte_range; in GM only
} program_buffer;

// Some bytes that a call or the host code touches.
typedef struct {
    const program_buffer *buffer;
    GArray *bytes; // of byte_range
    gm_use use;
    const char *actor;
    uint32_t site;
    work by; // its number is 0 if it is over when the call returns
} buffer_access;

struct aicsim_program {
    aicsim_program_settings settings;
    aicsim_options options;
    char *out;
    int64_t start_us;
    kernel_module *module;
    const program_entry *entry;
    device *card;
    aicsim_result *host; // holds the findings of the host code
    char *write_error;
    tiling_pins pins;

    // One request is served at a time, whichever of the program's threads makes it.
    GRecMutex lock;
    const program_request *request;
    bool is_launching;
    bool is_initialised, is_finalised;
    int64_t device_id;
    guint device_uses; // aclrtSetDevice adds one, and aclrtResetDevice takes one away
    aclError last_error, launch_error;
    char *last_message, *given_message;

    GHashTable *handles;
    handle *default_context, *context; // NULL while there is none
    guint stream_count, work_count;
    work_over *over;    // as the host code knows it
    GArray *unfinished; // of buffer_access: those of work that the host code has not waited for
    watched_span watched;

    GPtrArray *buffers;    // those in GM
    GHashTable *buffer_of; // by gm_allocation
    GHashTable *name_uses; // how many allocations have each name
    GTree *host_buffers;   // by address
    uint64_t allocated_bytes;
    void *sync_address;

    guint launch_count, copy_count;
    double device_us; // the sum of the launches' times
    bool has_fault;
    cJSON *reports;

    GThread *main_thread;
    sigjmp_buf way_out;
    volatile sig_atomic_t is_running;
    bool was_stopped;
    int own_status, signal_number;
    const void *signal_pc, *signal_address;
};

// problems.c
uint32_t program_site(aicsim_program *program, const void *pc);
// Adds a finding at the request being served, and at `other_site` too if `other_part` is set. Returns `error`, which
// the program can also ask for later. The program goes on, as it would after a failed call on a card.
typedef struct {
    finding_kind kind;
    bool is_warning;
    const char *rule, *fix;
    uint32_t other_site;
    const char *other_part;
} host_problem;
aclError program_report(aicsim_program *program, aclError error, host_problem problem, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
// Once a signal has ended the program.
void program_report_signal(aicsim_program *program);

// program.c
// Ends the program from within a request. Returns only on a thread other than that of `main`.
void program_stop(aicsim_program *program);

// tiling_pins.c
bool tiling_pins_read(const char *const *settings, tiling_pins *pins, char **error);

// requests.c
aclError requests_serve(void *context, const program_request *request);

// streams.c
void streams_init(aicsim_program *program);
void streams_finish(aicsim_program *program);
work_over *streams_nothing_over(void);
void streams_learn(work_over *learner, const work_over *known);
bool streams_is_over(const work_over *over, work queued);
work streams_queue(aicsim_program *program, handle *stream);
// The host code waits for all that is over for a stream or an event.
void streams_wait(aicsim_program *program, const handle *awaited);
// Reports a race with unfinished work, and keeps the access if it is such work too. `stream` is NULL for the host.
void streams_access(aicsim_program *program, const handle *stream, buffer_access access);
// The host code, or a call that is over when it returns, touches one range.
void streams_access_now(aicsim_program *program, const program_buffer *buffer, byte_range bytes, gm_use use,
                        const char *actor);
void streams_forget(aicsim_program *program, const program_buffer *buffer);
aclError streams_host_access(aicsim_program *program, const program_request *request);

// handles.c
void handles_init(aicsim_program *program);
void handles_finish(aicsim_program *program);
// NULL after a finding. The null stream is the default one of the current context.
handle *handles_find(aicsim_program *program, void *pointer, handle_kind kind);
aclError handles_set_device(aicsim_program *program, const program_request *request);
aclError handles_reset_device(aicsim_program *program, const program_request *request);
aclError handles_create(aicsim_program *program, const program_request *request);
aclError handles_destroy(aicsim_program *program, const program_request *request);
aclError handles_set_context(aicsim_program *program, const program_request *request);
aclError handles_sync(aicsim_program *program, const program_request *request);
aclError handles_sync_device(aicsim_program *program, const program_request *request);

// events.c
aclError events_record(aicsim_program *program, const program_request *request);
aclError events_reset(aicsim_program *program, const program_request *request);
aclError events_wait(aicsim_program *program, const program_request *request);
aclError events_elapsed(aicsim_program *program, const program_request *request);

// allocations.c
void allocations_init(aicsim_program *program);
void allocations_finish(aicsim_program *program);
// The buffer in GM that a pointer was derived from, or the one on the host that holds it. NULL for plain host memory.
program_buffer *allocations_find(const aicsim_program *program, const void *pointer);
program_buffer *allocations_find_in_gm(const aicsim_program *program, const void *pointer);
// Device memory is closed to the host code, as a card's is, so that a stray access faults.
void allocations_open(const program_buffer *buffer, byte_range bytes);
void allocations_close(const program_buffer *buffer, byte_range bytes);
aclError allocations_allocate(aicsim_program *program, const program_request *request);
aclError allocations_free(aicsim_program *program, const program_request *request);
aclError allocations_locate(aicsim_program *program, const program_request *request);
aclError allocations_sync_address(aicsim_program *program, const program_request *request);

// copies.c
aclError copies_serve(aicsim_program *program, const program_request *request);

// launch_memory.c
void launch_memory_open(aicsim_program *program);
// Notes what the launch has left defined.
void launch_memory_close(aicsim_program *program, const aicsim_result *result);
// Reports races with other work. `stream` is NULL for the CPU harness, whose launch is over when it returns.
void launch_memory_check_uses(aicsim_program *program, handle *stream);

// launches.c
aclError launches_serve(aicsim_program *program, const program_request *request);
// Removes what an earlier run wrote for launches that this one did not make.
void launches_remove_stale(aicsim_program *program);

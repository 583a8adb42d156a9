// A running program, as the files of this room see it.
#pragma once

#include "sim/exec/program.h"
#include "sim/exec/request.h"
#include "sim/run/launch.h"

#include <setjmp.h>
#include <signal.h>

// For each stream, the number of its latest launch that is known to be over. Streams past the end have 0.
typedef GArray launches_over;

typedef struct {
    handle_kind kind;
    bool destroyed;
    guint stream_number;
    launches_over *over; // when a stream's next work starts, or when an event happens
    bool is_recorded;
    double recorded_us;
} handle;

// Beside each gm_allocation, in the same order.
typedef struct {
    gm_allocation *allocation;
    uint32_t allocated_site, freed_site;
    GArray *defined; // of byte_range
    // The launch that last wrote it.
    guint writer_launch, writer_stream;
    uint32_t writer_site;
} device_buffer;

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

    // One request is served at a time, whichever of the program's threads makes it.
    GRecMutex lock;
    const program_request *request;
    bool is_launching;
    bool is_initialised, has_device;
    aclError last_error, launch_error;
    char *last_message;

    GPtrArray *handles; // the default context and stream come first
    handle *context;
    guint stream_count;
    launches_over *over; // as the host code knows it

    GPtrArray *buffers;
    GHashTable *buffer_of; // by gm_allocation
    GHashTable *name_uses; // how many allocations have each name
    GTree *host_sizes;     // of each block from aclrtMallocHost, by address
    uint64_t allocated_bytes;
    void *sync_address;

    guint launch_count;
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

// program.c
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
// Ends the program from within a request. Returns only on a thread other than that of `main`.
void program_stop(aicsim_program *program);

// requests.c
aclError requests_serve(void *context, const program_request *request);

// handles.c
void handles_init(aicsim_program *program);
void handles_finish(aicsim_program *program);
// NULL after a finding. The null stream is the default one.
handle *handles_find(aicsim_program *program, void *pointer, handle_kind kind);
void handles_note_launch(handle *stream, guint launch);
bool handles_is_over(const launches_over *over, guint stream_number, guint launch);
aclError handles_create(aicsim_program *program, const program_request *request);
aclError handles_destroy(aicsim_program *program, const program_request *request);
aclError handles_set_context(aicsim_program *program, const program_request *request);
aclError handles_sync(aicsim_program *program, const program_request *request);
aclError handles_sync_device(aicsim_program *program, const program_request *request);
aclError handles_record(aicsim_program *program, const program_request *request);
aclError handles_wait(aicsim_program *program, const program_request *request);
aclError handles_elapsed(aicsim_program *program, const program_request *request);

// allocations.c
void allocations_init(aicsim_program *program);
void allocations_finish(aicsim_program *program);
// The allocation that a pointer was derived from, or NULL for one of the host's.
device_buffer *allocations_find(const aicsim_program *program, const void *pointer);
// Device memory is closed to the host code, as a card's is, so that a stray access faults.
void allocations_set_open(const device_buffer *buffer, uint64_t begin_byte, uint64_t end_byte, bool is_open);
aclError allocations_allocate(aicsim_program *program, const program_request *request);
aclError allocations_free(aicsim_program *program, const program_request *request);
aclError allocations_sync_address(aicsim_program *program, const program_request *request);

// copies.c
aclError copies_serve(aicsim_program *program, const program_request *request);

// launches.c
aclError launches_serve(aicsim_program *program, const program_request *request);
// Removes what an earlier run wrote for launches that this one did not make.
void launches_remove_stale(aicsim_program *program);

// Reads the timeline of a run: every instruction with its times, causes and operands, and the source that issued it.
// Times are cycles from the start of the task. Pointers last as long as the timeline, and all text is valid UTF-8.
// Whatever a file holds, an index that comes from here is in range, or AICSIM_NO_INDEX where that is allowed for.
// Structs that are reached through a returned pointer may gain members at their end.
#ifndef AICSIM_TIMELINE_H
#define AICSIM_TIMELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AICSIM_TIMELINE_FILE "timeline.aictl" // its name in a folder of results
#define AICSIM_NO_INDEX UINT32_MAX

typedef struct aicsim_timeline aicsim_timeline;

// `path` is the file, or a folder that holds it. The error says whether it is missing, cut off, foreign, damaged or
// newer than this library.
aicsim_timeline *aicsim_timeline_open(const char *path, char **error);
// Copies the bytes.
aicsim_timeline *aicsim_timeline_parse(const void *bytes, size_t size_bytes, char **error);
void aicsim_timeline_destroy(aicsim_timeline *timeline);

// Checks the spelling of a list of cores for aicsim_result_write, such as "0,4-7" or "aic0,aiv1", before a long run.
bool aicsim_trace_cores_valid(const char *list, char **error);
// Says for each core whether such a list names it (NULL: all). A list that names none is an error.
bool aicsim_timeline_select_cores(const aicsim_timeline *timeline, const char *list, bool *selected, char **error);

// --- The tables ---

// A core has a lane for each pipe.
typedef enum {
    AICSIM_LANE_S,
    AICSIM_LANE_V,
    AICSIM_LANE_M,
    AICSIM_LANE_MTE1,
    AICSIM_LANE_MTE2,
    AICSIM_LANE_MTE3,
    AICSIM_LANE_FIX,
    AICSIM_LANE_COUNT,
} aicsim_lane;

typedef enum {
    AICSIM_SPACE_GM,
    AICSIM_SPACE_UB,
    AICSIM_SPACE_L1,
    AICSIM_SPACE_L0A,
    AICSIM_SPACE_L0B,
    AICSIM_SPACE_L0C,
    AICSIM_SPACE_BT,
    AICSIM_SPACE_FB,
    AICSIM_SPACE_COUNT,
} aicsim_space;

typedef enum {
    AICSIM_ROLE_WORK,
    AICSIM_ROLE_SET,        // ends when the flag is set; it does not hold its lane, so later work may overlap it
    AICSIM_ROLE_CROSS_SET,  // the same, for a cross-core flag
    AICSIM_ROLE_WAIT,       // this and all that follow hold their lane from start to end
    AICSIM_ROLE_CROSS_WAIT, //
    AICSIM_ROLE_BARRIER,    // on one pipe; on lane S, also on all pipes, and the end of a block
    AICSIM_ROLE_COUNT,
} aicsim_role;

const char *aicsim_lane_name(aicsim_lane lane);    // "MTE2"
const char *aicsim_space_name(aicsim_space space); // "L0A"

typedef struct {
    const char *name; // "aiv(3)"
    bool is_cube;
    uint32_t ai_core; // shared by a cube core and its vector cores
    double start_cycles, end_cycles;
    // Events are numbered lane by lane, in the order of their starts. Lane l holds first_event[l] up to but not
    // including first_event[l + 1], so the next slice of a lane is the next number.
    uint32_t first_event[AICSIM_LANE_COUNT + 1];
} aicsim_timeline_core;

typedef struct {
    const char *name; // as findings show it
    bool in_library;
    const char *const *lines; // line n is lines[n - 1]; none if the file could not be read
    uint32_t line_count;
} aicsim_timeline_source;

typedef struct {
    uint32_t source;
    uint32_t line; // from 1; it may lie beyond the text that was kept
    const char *function;
} aicsim_timeline_frame;

// A place in the kernel, with the calls that led there, and its totals over all cores.
typedef struct {
    const aicsim_timeline_frame *frames; // innermost first
    uint32_t frame_count;
    const aicsim_timeline_frame *own_frame; // the innermost outside kernels/lib, or else the innermost, or NULL
    uint64_t count, bytes;
    double busy_cycles, waiting_cycles, critical_cycles;
} aicsim_timeline_site;

// A GM tensor or a named on-chip array.
typedef struct {
    const char *name;
    aicsim_space space;
    uint64_t address, size_bytes;
    bool whole_memory; // it stands for all of a memory that the kernel addresses by number
    uint32_t site;     // of its declaration
} aicsim_timeline_buffer;

// What the events of one instruction in the source share, unless their operands differ.
typedef struct {
    const char *name;     // "asc_add"
    const char *mnemonic; // "VADD"
    aicsim_role role;
    uint32_t site;
    aicsim_lane flag_source, flag_target; // of a set or a wait within a core
    uint32_t flag_id;                     // of those and of cross-core flags
    uint64_t bytes, flops;
    uint32_t operand_count;
} aicsim_timeline_call;

typedef struct {
    uint32_t site;
    uint32_t core;  // or AICSIM_NO_INDEX
    uint32_t event; // or AICSIM_NO_INDEX, as for an instruction that was refused or never reached its pipe's head
    aicsim_lane lane;
    const char *what; // "asc_add reads bytes [0, 256) of x in UB"; may be empty
} aicsim_timeline_location;

typedef struct {
    const char *kind, *severity, *message;
    const char *fix; // may be empty
    uint64_t count;
    const aicsim_timeline_location *locations;
    uint32_t location_count;
} aicsim_timeline_finding;

typedef struct {
    const char *name, *chip;
    double clock_mhz;
    double end_cycles; // no event ends later
    bool truncated;    // the run had more instructions than a timeline holds, and only the first are here
    uint64_t space_bytes[AICSIM_SPACE_COUNT];
    uint32_t event_count;

    const aicsim_timeline_core *const *cores;
    const aicsim_timeline_source *const *sources;
    const aicsim_timeline_site *const *sites;
    const aicsim_timeline_buffer *const *buffers;
    const aicsim_timeline_call *const *calls;
    const aicsim_timeline_finding *const *findings;
    uint32_t core_count, source_count, site_count, buffer_count, call_count, finding_count;

    const uint32_t *critical_path; // events, earliest first, each the cause of the next
    uint32_t critical_count;
} aicsim_timeline_info;

const aicsim_timeline_info *aicsim_timeline_get_info(const aicsim_timeline *timeline);

// --- Events ---

typedef struct {
    uint32_t core;
    aicsim_lane lane;
    uint32_t sequence; // its number on its core, in program order
    uint32_t call;
    double issue_cycles;
    double start_cycles; // of a wait: when it reached the head of its pipe
    double free_cycles;  // when the pipe could start the next instruction
    double end_cycles;   // latency included, so neighbours in a lane can overlap
    uint32_t cause;      // the event that decided its start, or a wait's end; AICSIM_NO_INDEX if the launch did
    bool critical;
    bool stuck; // a wait that was never released
    uint64_t hbm_read_bytes, hbm_write_bytes, l2_hit_bytes;
    double bank_conflict_cycles;
} aicsim_timeline_event;

typedef struct {
    const char *name; // the parameter's; may be empty
    const char *type;
    aicsim_space space;
    uint32_t buffer; // or AICSIM_NO_INDEX
    bool reads, writes;
    uint64_t address;       // of the first byte touched, in its memory
    uint64_t offset_bytes;  // the same, in its buffer
    uint64_t span_bytes;    // from there to the end of the last byte touched
    uint64_t touched_bytes; // less than the span if it is strided or masked
} aicsim_timeline_operand;

// `event` is below `event_count`, and `operand` below its call's `operand_count`.
aicsim_timeline_event aicsim_timeline_get_event(const aicsim_timeline *timeline, uint32_t event);
aicsim_timeline_operand aicsim_timeline_get_operand(const aicsim_timeline *timeline, uint32_t event, uint32_t operand);
// Its operands or its flag in one line, which the caller frees.
char *aicsim_timeline_describe(const aicsim_timeline *timeline, uint32_t event);
// The work that an event waited for: its cause, followed back through flags and barriers. Or AICSIM_NO_INDEX.
uint32_t aicsim_timeline_producer(const aicsim_timeline *timeline, uint32_t event);

// --- Queries whose cost does not grow with the events that they cover ---

// The first event of a lane that ends after that time, or first_event[lane + 1] if there is none.
uint32_t aicsim_timeline_seek(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, double cycles);

typedef struct {
    double busy_cycles;    // with any work in flight
    double waiting_cycles; // held, with none
} aicsim_timeline_load;

// Each fills `bins[i]` for the time from begin + i * step to begin + (i + 1) * step. `step_cycles` is not negative.
void aicsim_timeline_get_load(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, double begin_cycles,
                              double step_cycles, aicsim_timeline_load *bins, size_t bin_count);

typedef struct {
    double hbm_read_bytes, hbm_write_bytes, l2_hit_bytes;
} aicsim_timeline_traffic;

// Over all cores. A transfer's bytes count as spread evenly over its duration.
void aicsim_timeline_get_traffic(const aicsim_timeline *timeline, double begin_cycles, double step_cycles,
                                 aicsim_timeline_traffic *bins, size_t bin_count);

#ifdef __cplusplus
}
#endif

#endif

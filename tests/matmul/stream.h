// What a run of `matmul` issued, read from its timeline.
#pragma once

#include "aicsim/timeline.h"
#include "tests/support/harness.h"

typedef struct {
    aicsim_lane lane;
    uint32_t core, sequence;
    const char *name;
    const char *tensor;    // in GM, or ""
    uint64_t offset_bytes; // of the first byte touched there
    uint64_t bytes, flops;
    double start_cycles, end_cycles;
} issued_call;

typedef struct {
    aicsim_result *result;
    cJSON *report;
    GArray *calls; // issued_call: those that move data or compute, core by core and in program order
} call_stream;

// `settings` is like "m=64 n=32", in which the last of a repeated key wins. Fails the test unless the run is ok.
call_stream *stream_of(const char *name, const char *settings, unsigned flags);
void stream_destroy(call_stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(call_stream, stream_destroy)

typedef struct {
    uint64_t count, bytes, flops;
} call_totals;

call_totals stream_totals(const call_stream *stream, aicsim_lane lane, const char *tensor);
// Where one core's stores begin, as "row,column row,column ..." in base blocks of a row-major C.
char *stream_blocks(const call_stream *stream, uint32_t core);
// Differs if any call, operand or flag does.
char *stream_digest(const call_stream *stream);

cJSON *report_of_matmul(const char *settings, unsigned flags);
// Fails the test unless the status is "ok" and every error or warning is of the kind `tiling`. Returns their messages.
char *tiling_warnings(const cJSON *report);

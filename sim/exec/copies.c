// aclrtMemcpy, aclrtMemset and their kin.
#include "sim/exec/spans.h"
#include "sim/exec/state.h"

#include <inttypes.h>
#include <string.h>

// The source or the target of a copy.
typedef struct {
    const char *verb;
    const uint8_t *pointer;
    uint64_t pitch_bytes;
    device_buffer *buffer; // NULL on the host
    byte_range reach;      // within the buffer, from the first row to the last
} side;

// Plain host memory has no known end.
static bool find_host_block(aicsim_program *program, const uint8_t *pointer, const uint8_t **block,
                            uint64_t *size_bytes)
{
    GTreeNode *after = g_tree_upper_bound(program->host_sizes, pointer);
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(program->host_sizes);
    if (node) {
        *block = g_tree_node_key(node);
        *size_bytes = *(const uint64_t *)g_tree_node_value(node);
    }
    return node && (uint64_t)(pointer - *block) < *size_bytes;
}

static aclError locate(aicsim_program *program, const program_request *request, side *end)
{
    if (!end->pointer) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "null"},
                              "%s %s through a null pointer", request->call, end->verb);
    }
    const device_buffer *buffer = end->buffer = allocations_find(program, end->pointer);
    const uint8_t *block = buffer ? buffer->allocation->data : NULL;
    uint64_t size_bytes = buffer ? buffer->allocation->region.size_bytes : 0;
    const char *name = buffer ? buffer->allocation->region.name : "a block from aclrtMallocHost";
    if (buffer && buffer->allocation->freed) {
        return program_report(
            program, ACL_ERROR_INVALID_PARAM,
            (host_problem){FINDING_BOUNDS, .rule = "freed", .other_site = buffer->freed_site, "is freed here"},
            "%s %s %s after it was freed", request->call, end->verb, name);
    }
    if (!buffer && !find_host_block(program, end->pointer, &block, &size_bytes)) {
        return ACL_SUCCESS;
    }
    int64_t offset_bytes = (int64_t)((uintptr_t)end->pointer - (uintptr_t)block);
    unsigned __int128 length_bytes =
        (unsigned __int128)(request->copy.rows - 1) * end->pitch_bytes + request->copy.row_bytes;
    if (offset_bytes < 0 || (uint64_t)offset_bytes + length_bytes > size_bytes) {
        return program_report(program, ACL_ERROR_INVALID_PARAM,
                              (host_problem){FINDING_BOUNDS, .rule = end->verb,
                                             .other_site = buffer ? buffer->allocated_site : SITE_NONE,
                                             buffer ? "is allocated here" : NULL},
                              "%s %s %" PRIu64 " bytes from byte %" PRId64 " of %s, which has %" PRIu64, request->call,
                              end->verb, (uint64_t)MIN(length_bytes, UINT64_MAX), offset_bytes, name, size_bytes);
    }
    end->reach = (byte_range){(uint64_t)offset_bytes, (uint64_t)(offset_bytes + length_bytes)};
    return ACL_SUCCESS;
}

static byte_range row_of(const side *end, const copy_request *copy, uint64_t row)
{
    uint64_t begin = end->reach.begin + row * end->pitch_bytes;
    return (byte_range){begin, begin + copy->row_bytes};
}

static void check_order(aicsim_program *program, const program_request *request, const device_buffer *source,
                        const handle *stream)
{
    if (handles_is_over(program->over, source->writer_stream, source->writer_launch) ||
        (stream && handles_is_over(stream->over, source->writer_stream, source->writer_launch))) {
        return;
    }
    program_report(program, 0,
                   (host_problem){FINDING_RACE, .is_warning = true, "unwaited",
                                  stream ? "use the launch's stream, or make this one wait for an event"
                                         : "call aclrtSynchronizeStream on the launch's stream first",
                                  source->writer_site, "the launch that writes it"},
                   "%s reads %s, and nothing has waited for the launch that writes it", request->call,
                   source->allocation->region.name);
}

// Padding often travels with a result, so only a copy of nothing else is an error.
static void check_defined(aicsim_program *program, const program_request *request, const side *source)
{
    const copy_request *copy = &request->copy;
    uint64_t total_bytes = copy->rows * copy->row_bytes, undefined_bytes = total_bytes, first_byte = UINT64_MAX;
    for (uint64_t row = 0; row < copy->rows; row++) {
        byte_range bytes = row_of(source, copy, row);
        g_autoptr(GArray) defined = spans_within(source->buffer->defined, bytes);
        uint64_t gap = bytes.begin;
        for (guint i = 0; i < defined->len; i++) {
            const byte_range *next = &g_array_index(defined, byte_range, i);
            undefined_bytes -= next->end - next->begin;
            gap = next->begin == gap ? next->end : gap;
        }
        first_byte = gap < bytes.end ? MIN(first_byte, gap) : first_byte;
    }
    if (undefined_bytes > 0) {
        program_report(program, 0,
                       (host_problem){FINDING_UNINITIALIZED, .is_warning = undefined_bytes < total_bytes, "copied",
                                      "have the kernel write them from defined data; if they are padding, clear the "
                                      "allocation with aclrtMemset"},
                       "%" PRIu64 " of the %" PRIu64
                       " bytes that %s brings to the host are undefined, from byte %" PRIu64 " of %s on",
                       undefined_bytes, total_bytes, request->call, first_byte,
                       source->buffer->allocation->region.name);
    }
}

static void follow_definedness(const side *target, const side *source, const copy_request *copy, uint64_t row)
{
    byte_range to = row_of(target, copy, row), from = row_of(source, copy, row);
    g_autoptr(GArray) defined = source->buffer ? spans_within(source->buffer->defined, from) : NULL;
    spans_set(target->buffer->defined, to, !defined);
    for (guint i = 0; defined && i < defined->len; i++) {
        const byte_range *next = &g_array_index(defined, byte_range, i);
        spans_set(target->buffer->defined,
                  (byte_range){next->begin - from.begin + to.begin, next->end - from.begin + to.begin}, true);
    }
}

static void set_open(const side *end, bool is_open)
{
    if (end->buffer) {
        allocations_set_open(end->buffer, end->reach.begin, end->reach.end, is_open);
    }
}

static void move_bytes(const copy_request *copy, const side *target, const side *source)
{
    set_open(target, true);
    set_open(source, true);
    for (uint64_t row = 0; row < copy->rows; row++) {
        uint8_t *to = (uint8_t *)copy->target + row * target->pitch_bytes;
        if (copy->fills) {
            memset(to, copy->fill_value, copy->row_bytes);
        } else {
            memmove(to, source->pointer + row * source->pitch_bytes, copy->row_bytes);
        }
        if (target->buffer) {
            follow_definedness(target, source, copy, row);
        }
    }
    set_open(target, false);
    set_open(source, false);
}

aclError copies_serve(aicsim_program *program, const program_request *request)
{
    const copy_request *copy = &request->copy;
    const handle *stream = copy->is_async ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
    if (copy->is_async && !stream) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (copy->rows == 0 || copy->row_bytes == 0) {
        return ACL_SUCCESS;
    }
    uint64_t room_bytes = MIN(copy->target_pitch_bytes, copy->source_pitch_bytes);
    if (copy->row_bytes > room_bytes) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "room"},
                              "%s is asked for %" PRIu64 " bytes where it is told that there is room for %" PRIu64,
                              request->call, copy->row_bytes, room_bytes);
    }
    side target = {"writes", copy->target, .pitch_bytes = copy->target_pitch_bytes};
    side source = {"reads", copy->source, .pitch_bytes = copy->source_pitch_bytes};
    if (locate(program, request, &target) != ACL_SUCCESS ||
        (!copy->fills && locate(program, request, &source) != ACL_SUCCESS)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (source.buffer && program->settings.checks) {
        check_order(program, request, source.buffer, stream);
        if (!target.buffer) {
            check_defined(program, request, &source);
        }
    }
    move_bytes(copy, &target, &source);
    return ACL_SUCCESS;
}

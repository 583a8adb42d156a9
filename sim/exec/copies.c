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
    program_buffer *buffer; // NULL for plain host memory, which has no known end
    byte_range reach;       // within the buffer, from the first row to the last
} side;

static bool is_in_gm(const side *end)
{
    return end->buffer && end->buffer->allocation;
}

static aclError locate(aicsim_program *program, const program_request *request, side *end)
{
    if (!end->pointer) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "null"},
                              "%s %s through a null pointer", request->call, end->verb);
    }
    const program_buffer *buffer = end->buffer = allocations_find(program, end->pointer);
    if (!buffer) {
        return ACL_SUCCESS;
    }
    if (buffer->allocation && buffer->allocation->freed) {
        return program_report(
            program, ACL_ERROR_INVALID_PARAM,
            (host_problem){FINDING_BOUNDS, .rule = "freed", .other_site = buffer->freed_site, "is freed here"},
            "%s %s %s after it was freed", request->call, end->verb, buffer->name);
    }
    int64_t offset_bytes = (int64_t)((uintptr_t)end->pointer - (uintptr_t)buffer->data);
    unsigned __int128 length_bytes =
        (unsigned __int128)(request->copy.rows - 1) * end->pitch_bytes + request->copy.row_bytes;
    if (offset_bytes < 0 || (uint64_t)offset_bytes + length_bytes > buffer->size_bytes) {
        return program_report(program, ACL_ERROR_INVALID_PARAM,
                              (host_problem){FINDING_BOUNDS, .rule = end->verb, .other_site = buffer->allocated_site,
                                             "is allocated here"},
                              "%s %s %" PRIu64 " bytes from byte %" PRId64 " of %s, which has %" PRIu64, request->call,
                              end->verb, (uint64_t)MIN(length_bytes, UINT64_MAX), offset_bytes, buffer->name,
                              buffer->size_bytes);
    }
    end->reach = (byte_range){(uint64_t)offset_bytes, (uint64_t)(offset_bytes + length_bytes)};
    return ACL_SUCCESS;
}

static byte_range row_of(const side *end, const copy_request *copy, uint64_t row)
{
    uint64_t begin = end->reach.begin + row * end->pitch_bytes;
    return (byte_range){begin, begin + copy->row_bytes};
}

static void check_side(aicsim_program *program, const handle *stream, work by, const side *end, gm_use use)
{
    const copy_request *copy = &program->request->copy;
    if (end->buffer) {
        g_autoptr(GArray) bytes = spans_new();
        for (uint64_t row = 0; row < copy->rows; row++) {
            spans_add(bytes, row_of(end, copy, row));
        }
        streams_access(program, stream, (buffer_access){end->buffer, bytes, use, program->request->call, .by = by});
    }
}

// `stream` is NULL for a copy that starts at once and waits for nothing.
static void check_order(aicsim_program *program, handle *stream, const side *target, const side *source)
{
    work by = stream ? streams_queue(program, stream) : (work){0};
    check_side(program, stream, by, source, GM_READ);
    check_side(program, stream, by, target, GM_WRITE);
    // A queued copy to or from plain host memory returns only when it is over.
    if (stream && (!target->buffer || (source->pointer && !source->buffer))) {
        streams_wait(program, stream);
    }
}

static aclrtMemcpyKind direction_of(const side *target, const side *source)
{
    if (is_in_gm(source)) {
        return is_in_gm(target) ? ACL_MEMCPY_DEVICE_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
    }
    return is_in_gm(target) ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_HOST_TO_HOST;
}

static aclError check_direction(aicsim_program *program, const program_request *request, aclrtMemcpyKind direction)
{
    static const char *const ways[] = {"within the host", "from the host to the device", "from the device to the host",
                                       "within the device"};
    const copy_request *copy = &request->copy;
    const host_problem problem = {FINDING_RANGE, .rule = "kind"};
    if ((unsigned)copy->kind > ACL_MEMCPY_DEFAULT) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, problem, "%s is given %d, which is no kind of copy",
                              request->call, copy->kind);
    }
    if (!copy->is_async && !copy->is_2d) {
        return ACL_SUCCESS; // aclrtMemcpy goes by the addresses alone
    }
    if (copy->kind != ACL_MEMCPY_DEFAULT && copy->kind != direction) {
        return program_report(program, ACL_ERROR_RT_PARAM_INVALID, problem,
                              "%s is told to copy %s, but its pointers say %s", request->call, ways[copy->kind],
                              ways[direction]);
    }
    if (direction == ACL_MEMCPY_HOST_TO_HOST || (direction == ACL_MEMCPY_DEVICE_TO_DEVICE && !copy->is_async)) {
        return program_report(program, copy->is_2d ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                              problem, "%s cannot copy %s", request->call, ways[direction]);
    }
    return ACL_SUCCESS;
}

static aclError locate_both(aicsim_program *program, const program_request *request, side *target, side *source)
{
    if (locate(program, request, target) != ACL_SUCCESS) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (!request->copy.fills) {
        aclError error = locate(program, request, source);
        return error ? error : check_direction(program, request, direction_of(target, source));
    }
    if (!target->buffer) {
        return program_report(program, ACL_ERROR_INVALID_PARAM,
                              (host_problem){FINDING_RANGE, .rule = "plain-memory", "use memset"},
                              "%s is given host memory that is not from aclrtMallocHost", request->call);
    }
    return ACL_SUCCESS;
}

// Padding often travels with a result, so only a copy of nothing else is an error.
static void check_defined(aicsim_program *program, const program_request *request, const side *source)
{
    const copy_request *copy = &request->copy;
    uint64_t total_bytes = copy->rows * copy->row_bytes, undefined_bytes = total_bytes, first_byte = UINT64_MAX;
    for (uint64_t row = 0; row < copy->rows; row++) {
        byte_range bytes = row_of(source, copy, row);
        g_autoptr(GArray) defined = spans_within(source->buffer->defined, bytes);
        for (guint i = 0; i < defined->len; i++) {
            const byte_range *next = &g_array_index(defined, byte_range, i);
            undefined_bytes -= next->end - next->begin;
        }
        byte_range gap = spans_first_gap(defined, bytes);
        if (gap.begin < gap.end) {
            first_byte = MIN(first_byte, gap.begin);
        }
    }
    if (undefined_bytes > 0) {
        program_report(program, ACL_SUCCESS,
                       (host_problem){FINDING_UNINITIALIZED, .is_warning = undefined_bytes < total_bytes, "copied",
                                      "have the kernel write them from defined data; if they are padding, clear the "
                                      "allocation with aclrtMemset"},
                       "%" PRIu64 " of the %" PRIu64
                       " bytes that %s brings to the host are undefined, from byte %" PRIu64 " of %s on",
                       undefined_bytes, total_bytes, request->call, first_byte, source->buffer->name);
    }
}

static void follow_definedness(const side *target, const side *source, const copy_request *copy, uint64_t row)
{
    byte_range to = row_of(target, copy, row), from = row_of(source, copy, row);
    if (!is_in_gm(source)) {
        spans_add(target->buffer->defined, to);
        return;
    }
    g_autoptr(GArray) defined = spans_within(source->buffer->defined, from);
    spans_remove(target->buffer->defined, to);
    for (guint i = 0; i < defined->len; i++) {
        const byte_range *next = &g_array_index(defined, byte_range, i);
        spans_add(target->buffer->defined,
                  (byte_range){next->begin - from.begin + to.begin, next->end - from.begin + to.begin});
    }
}

static void move_bytes(const copy_request *copy, const side *target, const side *source)
{
    allocations_open(target->buffer, target->reach);
    allocations_open(source->buffer, source->reach);
    for (uint64_t row = 0; row < copy->rows; row++) {
        uint8_t *to = (uint8_t *)copy->target + row * target->pitch_bytes;
        if (copy->fills) {
            memset(to, copy->fill_value, copy->row_bytes);
        } else {
            memmove(to, source->pointer + row * source->pitch_bytes, copy->row_bytes);
        }
        if (is_in_gm(target)) {
            follow_definedness(target, source, copy, row);
        }
    }
    allocations_close(target->buffer, target->reach);
    allocations_close(source->buffer, source->reach);
}

aclError copies_serve(aicsim_program *program, const program_request *request)
{
    const copy_request *copy = &request->copy;
    handle *stream = copy->is_async ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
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
    aclError error = locate_both(program, request, &target, &source);
    if (error != ACL_SUCCESS) {
        return error;
    }
    check_order(program, stream, &target, &source);
    if (program->settings.checks && is_in_gm(&source) && !is_in_gm(&target)) {
        check_defined(program, request, &source);
    }
    move_bytes(copy, &target, &source);
    program->copy_count++;
    return ACL_SUCCESS;
}

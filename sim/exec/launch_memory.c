// The program's device memory, before and after a launch.
#include "sim/exec/spans.h"
#include "sim/exec/state.h"
#include "sim/run/resources.h"

#include <inttypes.h>

void launch_memory_open(aicsim_program *program)
{
    for (guint i = 0; i < program->buffers->len; i++) {
        program_buffer *buffer = program->buffers->pdata[i];
        gm_allocation *allocation = buffer->allocation;
        if (allocation->freed) {
            continue;
        }
        allocations_open(buffer, (byte_range){0, buffer->size_bytes});
        if (buffer->place == PLACE_SHARED) {
            // The host code may have written any of it.
            spans_add(buffer->defined, (byte_range){0, buffer->size_bytes});
        }
        allocation->written = false;
        allocation->notes_uses = program->settings.checks;
        allocation->region.defined = (const byte_range *)buffer->defined->data;
        allocation->region.defined_count = buffer->defined->len;
    }
}

void launch_memory_close(aicsim_program *program, const aicsim_result *result)
{
    for (guint i = 0; i < program->buffers->len; i++) {
        program_buffer *buffer = program->buffers->pdata[i];
        const gm_allocation *allocation = buffer->allocation;
        if (allocation->freed) {
            continue;
        }
        allocations_close(buffer, (byte_range){0, buffer->size_bytes});
        // What a launch that failed left unwritten is no second fault.
        if (!result->finished) {
            spans_add(buffer->defined, (byte_range){0, buffer->size_bytes});
        } else if (allocation->written && result->checked) {
            g_array_unref(buffer->defined);
            buffer->defined = checker_defined_ranges(result->resources->check, allocation->position);
        }
    }
}

// No copy brings this memory to the host, so it is judged when the launch ends. The bytes may be padding or scratch.
static void check_shared_result(aicsim_program *program, const program_buffer *buffer)
{
    byte_range gap = spans_first_gap(buffer->defined, (byte_range){0, buffer->size_bytes});
    if (gap.begin < gap.end) {
        bool is_whole = gap.end - gap.begin == buffer->size_bytes;
        program_report(program, ACL_SUCCESS,
                       (host_problem){FINDING_UNINITIALIZED, .is_warning = !is_whole, "shared",
                                      "have the kernel write them from defined data", buffer->allocated_site,
                                      "is allocated here"},
                       "%s leaves undefined data in bytes %" PRIu64 " to %" PRIu64 " of %s", program->request->call,
                       gap.begin, gap.end - 1, buffer->name);
    }
}

void launch_memory_check_uses(aicsim_program *program, handle *stream)
{
    work by = stream ? streams_queue(program, stream) : (work){0};
    for (guint i = 0; i < program->buffers->len; i++) {
        const program_buffer *buffer = program->buffers->pdata[i];
        for (gm_use use = 0; use < GM_USE_COUNT; use++) {
            g_autofree uint64_t *bits = g_steal_pointer(&buffer->allocation->used[use]);
            if (bits) {
                g_autoptr(GArray) bytes = spans_of_bits(bits, buffer->size_bytes);
                streams_access(program, stream, (buffer_access){buffer, bytes, use, program->request->call, .by = by});
            }
        }
        if (buffer->place == PLACE_SHARED && !buffer->allocation->freed) {
            check_shared_result(program, buffer);
        }
    }
}

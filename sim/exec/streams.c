// Work is done as soon as it is queued, which is one of the orders that a card allows. This keeps who has waited for
// what, with a vector clock over the streams, to tell when a program depends on that order.
#include "sim/exec/spans.h"
#include "sim/exec/state.h"

#include <inttypes.h>

static void clear_access(void *item)
{
    g_array_unref(((buffer_access *)item)->bytes);
}

void streams_init(aicsim_program *program)
{
    program->over = streams_nothing_over();
    program->unfinished = g_array_new(FALSE, FALSE, sizeof(buffer_access));
    g_array_set_clear_func(program->unfinished, clear_access);
}

void streams_finish(aicsim_program *program)
{
    g_array_unref(program->over);
    g_array_unref(program->unfinished);
}

work_over *streams_nothing_over(void)
{
    return g_array_new(FALSE, TRUE, sizeof(guint));
}

void streams_learn(work_over *learner, const work_over *known)
{
    g_array_set_size(learner, MAX(learner->len, known->len));
    for (guint i = 0; i < known->len; i++) {
        g_array_index(learner, guint, i) = MAX(g_array_index(learner, guint, i), g_array_index(known, guint, i));
    }
}

bool streams_is_over(const work_over *over, work queued)
{
    return queued.stream_number < over->len && g_array_index(over, guint, queued.stream_number) >= queued.number;
}

work streams_queue(aicsim_program *program, handle *stream)
{
    streams_learn(stream->over, program->over);
    g_array_set_size(stream->over, MAX(stream->over->len, stream->stream_number + 1));
    g_array_index(stream->over, guint, stream->stream_number) = ++program->work_count;
    return (work){stream->stream_number, program->work_count};
}

static buffer_access *unfinished_at(const aicsim_program *program, guint position)
{
    return &g_array_index(program->unfinished, buffer_access, position);
}

static void update_watch(aicsim_program *program)
{
    watched_span watched = {UINTPTR_MAX, 0};
    for (guint i = 0; i < program->unfinished->len; i++) {
        const buffer_access *access = unfinished_at(program, i);
        if (access->buffer->place == PLACE_HOST) {
            byte_range reach = spans_reach(access->bytes);
            watched.begin = MIN(watched.begin, (uintptr_t)access->buffer->data + reach.begin);
            watched.end = MAX(watched.end, (uintptr_t)access->buffer->data + reach.end);
        }
    }
    program->watched = watched;
}

void streams_wait(aicsim_program *program, const handle *awaited)
{
    streams_learn(program->over, awaited->over);
    for (guint i = program->unfinished->len; i-- > 0;) {
        if (streams_is_over(program->over, unfinished_at(program, i)->by)) {
            g_array_remove_index(program->unfinished, i);
        }
    }
    update_watch(program);
}

void streams_forget(aicsim_program *program, const program_buffer *buffer)
{
    for (guint i = program->unfinished->len; i-- > 0;) {
        if (unfinished_at(program, i)->buffer == buffer) {
            g_array_remove_index(program->unfinished, i);
        }
    }
    update_watch(program);
}

static const char *verb_of(const aicsim_program *program, const buffer_access *access)
{
    if (program->request->what == REQUEST_FREE) {
        return "frees";
    }
    return access->use == GM_READ ? "reads" : "writes";
}

static void report(aicsim_program *program, const buffer_access *later, const buffer_access *earlier, byte_range shared)
{
    const char *fix = later->by.number ? "queue both on one stream, or record an event after the first and make the "
                                         "second's stream wait for it with aclrtStreamWaitEvent"
                                       : "wait for that work first, with aclrtSynchronizeStream on its stream";
    program_report(program, ACL_SUCCESS,
                   (host_problem){FINDING_RACE, .rule = "streams", fix, earlier->site, earlier->actor},
                   "%s %s bytes %" PRIu64 " to %" PRIu64 " of %s while %s%s may still be %s them", later->actor,
                   verb_of(program, later), shared.begin, shared.end - 1, later->buffer->name, earlier->actor,
                   later->by.number ? " on another stream" : "", earlier->use == GM_READ ? "reading" : "writing");
}

static bool is_race(const buffer_access *later, const buffer_access *earlier, const handle *stream, byte_range *shared)
{
    bool commute = later->use == earlier->use && later->use != GM_WRITE;
    return !commute && !(stream && streams_is_over(stream->over, earlier->by)) &&
           spans_overlap(later->bytes, earlier->bytes, shared);
}

// Whatever would race with the earlier one will race with the later, so a loop of launches keeps the list short.
static bool supersedes(const buffer_access *later, const buffer_access *earlier)
{
    return later->by.number && later->by.stream_number == earlier->by.stream_number && later->use == earlier->use &&
           spans_equal(later->bytes, earlier->bytes);
}

void streams_access(aicsim_program *program, const handle *stream, buffer_access access)
{
    if (!program->settings.checks || access.bytes->len == 0) {
        return;
    }
    access.site = program_site(program, program->request->pc);
    for (guint i = program->unfinished->len; i-- > 0;) {
        const buffer_access *earlier = unfinished_at(program, i);
        if (earlier->buffer != access.buffer) {
            continue;
        }
        byte_range shared;
        bool races = is_race(&access, earlier, stream, &shared);
        if (races) {
            report(program, &access, earlier, shared);
        }
        // One wait mends all the host's races with a piece of work.
        if ((races && !stream) || supersedes(&access, earlier)) {
            g_array_remove_index(program->unfinished, i);
        }
    }
    if (access.by.number) {
        g_array_ref(access.bytes);
        g_array_append_val(program->unfinished, access);
    }
    update_watch(program);
}

void streams_access_now(aicsim_program *program, const program_buffer *buffer, byte_range bytes, gm_use use,
                        const char *actor)
{
    g_autoptr(GArray) spans = spans_new();
    spans_add(spans, bytes);
    streams_access(program, NULL, (buffer_access){buffer, spans, use, .actor = actor});
}

aclError streams_host_access(aicsim_program *program, const program_request *request)
{
    const program_buffer *buffer = allocations_find(program, request->handle);
    if (buffer) {
        uint64_t begin = (uintptr_t)request->handle - (uintptr_t)buffer->data;
        streams_access_now(program, buffer, (byte_range){begin, begin + request->number},
                           request->what == REQUEST_HOST_WRITE ? GM_WRITE : GM_READ, "the host code");
    }
    return ACL_SUCCESS;
}

// What events do: they order streams, and tell the time between two points of one.
#include "sim/exec/state.h"

static bool find_both(aicsim_program *program, const program_request *request, handle **event, handle **stream)
{
    *event = handles_find(program, request->handle, HANDLE_EVENT);
    *stream = *event ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
    return *stream != NULL;
}

static aclError report_missing_flag(aicsim_program *program, aclError error, const char *flag)
{
    return program_report(program, error,
                          (host_problem){FINDING_STATE, .rule = "event-flag", "add it to the event's flags"},
                          "%s is given an event that was created without %s", program->request->call, flag);
}

aclError events_record(aicsim_program *program, const program_request *request)
{
    handle *event = NULL, *stream = NULL;
    if (!find_both(program, request, &event, &stream)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    event->record = streams_queue(program, stream);
    event->recorded_us = program->device_us;
    event->copies_before = program->copy_count;
    g_array_set_size(event->over, 0);
    streams_learn(event->over, stream->over);
    return ACL_SUCCESS;
}

aclError events_reset(aicsim_program *program, const program_request *request)
{
    handle *event = NULL, *stream = NULL;
    if (!find_both(program, request, &event, &stream)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    host_problem problem = {FINDING_STATE, .rule = "event-reset",
                            "create it with aclrtCreateEventWithFlag and ACL_EVENT_SYNC"};
    if (event->flags & EVENT_RESET_REFUSED) {
        return program_report(program, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, problem,
                              "%s cannot reset an event from aclrtCreateEventExWithFlag", request->call);
    }
    if (!(event->flags & ACL_EVENT_SYNC)) {
        return report_missing_flag(program, ACL_ERROR_RT_PARAM_INVALID, "ACL_EVENT_SYNC");
    }
    if (event->flags & EVENT_RESET_UNDEFINED) {
        problem.is_warning = true;
        program_report(program, ACL_SUCCESS, problem, "what %s does to an event from aclrtCreateEvent is undefined",
                       request->call);
    }
    event->record = (work){0};
    g_array_set_size(event->over, 0);
    return ACL_SUCCESS;
}

aclError events_wait(aicsim_program *program, const program_request *request)
{
    handle *event = NULL, *stream = NULL;
    if (!find_both(program, request, &event, &stream)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (!(event->flags & ACL_EVENT_SYNC)) {
        return report_missing_flag(program, ACL_ERROR_RT_PARAM_INVALID, "ACL_EVENT_SYNC");
    }
    streams_learn(stream->over, event->over);
    return ACL_SUCCESS;
}

aclError events_elapsed(aicsim_program *program, const program_request *request)
{
    const handle *start = handles_find(program, request->handle, HANDLE_EVENT);
    const handle *end = start ? handles_find(program, request->later_event, HANDLE_EVENT) : NULL;
    if (!end) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (!(start->flags & end->flags & ACL_EVENT_TIME_LINE)) {
        return report_missing_flag(program, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "ACL_EVENT_TIME_LINE");
    }
    if (!start->record.number || !end->record.number) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_STATE, .rule = "unrecorded"},
                              "%s is given an event that is not recorded", request->call);
    }
    if (!streams_is_over(program->over, start->record) || !streams_is_over(program->over, end->record)) {
        return program_report(program, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                              (host_problem){FINDING_RACE, .rule = "event", "call aclrtSynchronizeStream first"},
                              "%s is given an event that may not have happened yet", request->call);
    }
    if (start->copies_before != end->copies_before) {
        program_report(
            program, ACL_SUCCESS,
            (host_problem){FINDING_UNSUPPORTED, .is_warning = true, "copy-time",
                           "record the events around launches alone"},
            "the time from %s leaves out the copies and memsets between the events, which aicsim does not time",
            request->call);
    }
    *(float *)request->answer = (float)((end->recorded_us - start->recorded_us) / 1000);
    return ACL_SUCCESS;
}

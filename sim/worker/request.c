#include "sim/worker/request.h"

#include "sim/case/copy.h"
#include "sim/chip/copy.h"

aicsim_request *request_create_empty(const aicsim_options *options)
{
    aicsim_request *request = g_new0(aicsim_request, 1);
    request->wishes.keeps_outputs = true;
    request->wishes.has_summary = true;
    request->wishes.columns = USUAL_COLUMNS;
    if (options) {
        request->options = *options;
        request->wishes.prints = options->print != NULL;
        request->wishes.tells_progress = options->progress != NULL;
    }
    request->inputs = arrays_create();
    request->expected = arrays_create();
    return request;
}

aicsim_request *aicsim_request_create(const aicsim_case *definition, const aicsim_platform *platform,
                                      const aicsim_options *options)
{
    aicsim_request *request = request_create_empty(options);
    request->definition = aicsim_case_copy(definition);
    request->platform = aicsim_platform_copy(platform);
    return request;
}

void aicsim_request_destroy(aicsim_request *request)
{
    if (!request) {
        return;
    }
    aicsim_case_destroy(request->definition);
    aicsim_platform_destroy(request->platform);
    arrays_destroy(request->inputs);
    arrays_destroy(request->expected);
    g_free(request->study_settings);
    g_free(request->out);
    g_free(request->trace_cores);
    g_free(request);
}

aicsim_case *aicsim_request_case(aicsim_request *request)
{
    return request->definition;
}

aicsim_arrays *aicsim_request_inputs(aicsim_request *request)
{
    return request->inputs;
}

aicsim_arrays *aicsim_request_expected(aicsim_request *request)
{
    return request->expected;
}

void aicsim_request_on_reference(aicsim_request *request, aicsim_reference_callback *reference, void *context)
{
    request->wishes.has_reference = reference != NULL;
    request->reference = reference;
    request->reference_context = context;
}

void aicsim_request_set_out(aicsim_request *request, const char *folder, const char *trace_cores)
{
    g_free(request->out);
    g_free(request->trace_cores);
    request->out = g_strdup(folder);
    request->trace_cores = g_strdup(trace_cores);
}

void aicsim_request_set_summary(aicsim_request *request, int columns, bool colour)
{
    request->wishes.columns = columns;
    request->wishes.colour = colour;
}

void aicsim_request_drop_outputs(aicsim_request *request)
{
    request->wishes.keeps_outputs = false;
}

void aicsim_request_set_time_bound(aicsim_request *request, double task_us)
{
    request->options.limits.task_us = task_us;
}

void aicsim_request_cancel(aicsim_request *request)
{
    request->is_cancelled = true;
}

void request_borrow(aicsim_request *request, const aicsim_request *model)
{
    *request = *model;
    request->is_cancelled = false;
    memset(&request->wishes, 0, sizeof request->wishes);
    request->wishes.has_reference = model->wishes.has_reference;
    request->definition = aicsim_case_copy(model->definition);
    request->out = request->trace_cores = NULL;
}

bool request_send(const aicsim_request *request, int channel)
{
    g_autoptr(GByteArray) wire = g_byte_array_new();
    wire_put(wire, &request->wishes, sizeof request->wishes);
    wire_put(wire, &request->options, OPTIONS_PLAIN_BYTES);
    wire_put_text(wire, request->study_settings);
    wire_put_text(wire, request->out);
    wire_put_text(wire, request->trace_cores);
    if (request->wishes.job != JOB_STUDY) {
        case_put(wire, request->definition);
        platform_put(wire, request->platform);
    }
    return arrays_send(request->inputs, channel, MESSAGE_INPUT) &&
           arrays_send(request->expected, channel, MESSAGE_OUTPUT) &&
           channel_send(channel, MESSAGE_REQUEST, wire->data, wire->len, -1);
}

bool receive_arrays(int channel, aicsim_arrays *inputs, aicsim_arrays *outputs, channel_message *last)
{
    while (channel_receive(channel, last)) {
        if (last->kind != MESSAGE_INPUT && last->kind != MESSAGE_OUTPUT) {
            return true;
        }
        if (!arrays_receive(last->kind == MESSAGE_INPUT ? inputs : outputs, last)) {
            return false;
        }
        g_clear_pointer(&last->bytes, g_free);
    }
    return false;
}

aicsim_request *request_receive(int channel)
{
    g_autoptr(aicsim_request) request = request_create_empty(NULL);
    g_auto(channel_message) message = {0};
    if (!receive_arrays(channel, request->inputs, request->expected, &message)) {
        return NULL;
    }
    wire_reader *wire = &message.body;
    wire_take(wire, &request->wishes, sizeof request->wishes);
    wire_take(wire, &request->options, OPTIONS_PLAIN_BYTES);
    request->study_settings = g_strdup(wire_take_text(wire));
    request->out = g_strdup(wire_take_text(wire));
    request->trace_cores = g_strdup(wire_take_text(wire));
    if (request->wishes.job != JOB_STUDY) {
        request->definition = case_take(wire);
        request->platform = platform_take(wire);
    }
    return g_steal_pointer(&request);
}

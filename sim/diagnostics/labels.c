#include "sim/diagnostics/labels.h"

#include <inttypes.h>
#include <string.h>

const char *side_name(isa_core_kind kind)
{
    return kind == ISA_AIC ? "aic" : "aiv";
}

label core_label(const isa_core_id *core)
{
    return format_label("%s(%d)", side_name(core->kind), core->number);
}

label place_label(const source_frame *frame)
{
    if (!frame) {
        return format_label("an unknown line");
    }
    // The end of an overlong path says more than its start.
    enum { MOST_PATH_BYTES = sizeof(label) - sizeof ":2147483647" };
    size_t length = strlen(frame->file);
    return format_label("%s:%d", frame->file + (length > MOST_PATH_BYTES ? length - MOST_PATH_BYTES : 0), frame->line);
}

const char *written_call(site_table *sites, uint32_t site, const isa_form *form)
{
    if (form && g_str_has_prefix(form->name, INSERTED_CALL)) {
        return form->name;
    }
    const char *call = sites_in_tensor_api(sites, site) ? sites_call(sites, site) : NULL;
    return call || !form ? call : form->name;
}

const char *call_name(site_table *sites, uint32_t site, const isa_form *form, isa_kind kind)
{
    const char *written = written_call(sites, site, form);
    if (written) {
        return written;
    }
    switch (kind) {
    case ISA_SCALAR_LOAD:
        return "scalar load";
    case ISA_SCALAR_STORE:
        return "scalar store";
    case ISA_POLL:
        return "poll";
    case ISA_BLOCK_END:
        return "end of block";
    default:
        return "scalar work";
    }
}

char *location_part(const finding_location *location)
{
    const char *what = location->what ? location->what : "";
    if (!location->buffer) {
        return g_strdup(what);
    }
    // An access before the start of its buffer has a negative offset.
    return g_strdup_printf("%s%sbytes [%" PRId64 ", %" PRId64 ") of %s in %s", what, *what ? " " : "",
                           (int64_t)location->begin_byte, (int64_t)location->end_byte, location->buffer,
                           isa_memory_name(location->memory));
}

label line_label(site_table *sites, uint32_t site, uint32_t beside)
{
    const source_frame *frame = sites_user_frame(sites, site);
    const source_frame *other = sites_user_frame(sites, beside);
    if (frame == NULL) {
        return format_label("an unknown line");
    }
    if (other != NULL && g_str_equal(frame->path, other->path)) {
        return format_label("line %d", frame->line);
    }
    return place_label(frame);
}

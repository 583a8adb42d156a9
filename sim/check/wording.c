#include "sim/check/wording.h"

#include <inttypes.h>

enum { MAX_PARTIES = 3 };

finding_location wording_place(const memory_access *by)
{
    return (finding_location){
        .site = by->site, .core = by->core, .block = by->block, .pipe = access_pipe(by), .sequence = by->sequence};
}

static uint64_t buffer_address(const checker_setup *setup, const memory_access *by)
{
    return by->region < 0 ? 0 : setup->regions->items[by->region].address;
}

const char *wording_buffer(const checker_setup *setup, const memory_access *by)
{
    return by->region < 0 ? isa_memory_name(by->memory) : setup->regions->items[by->region].name;
}

finding_location wording_place_bytes(const checker_setup *setup, const memory_access *by, const byte_box *box)
{
    finding_location location = wording_place(by);
    location.buffer = wording_buffer(setup, by);
    location.memory = by->memory;
    location.begin_byte = box->begin - buffer_address(setup, by);
    location.end_byte = box->end - buffer_address(setup, by);
    return location;
}

const char *wording_actor(const memory_access *by)
{
    return by->form != NULL ? by->form->name : "the scalar code";
}

const char *wording_verb(const memory_access *by)
{
    if (by->atomic.op != ISA_ATOMIC_NONE) {
        return "atomically updates";
    }
    return by->write ? "writes" : "reads";
}

void wording_report(const checker_setup *setup, finding heading, const party *parties, char *message, char *fix)
{
    finding_location locations[MAX_PARTIES];
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(texts, message);
    g_ptr_array_add(texts, fix);
    for (const party *side = parties; side->by != NULL; side++) {
        char *what =
            g_strjoin(" ", wording_actor(side->by), side->deed != NULL ? side->deed : wording_verb(side->by), NULL);
        g_ptr_array_add(texts, what);
        finding_location *location = &locations[heading.location_count++];
        *location = side->box != NULL ? wording_place_bytes(setup, side->by, side->box) : wording_place(side->by);
        location->what = what;
    }
    heading.locations = locations;
    heading.message = message;
    heading.fix = fix;
    findings_add(setup->findings, &heading);
}

label wording_bytes(const checker_setup *setup, const memory_access *by, byte_range bytes)
{
    uint64_t first = bytes.begin - buffer_address(setup, by);
    if (bytes.end - bytes.begin == 1) {
        return format_label("byte %" PRIu64 " of %s", first, wording_buffer(setup, by));
    }
    return format_label("bytes %" PRIu64 " to %" PRIu64 " of %s", first, first + (bytes.end - bytes.begin) - 1,
                        wording_buffer(setup, by));
}

label wording_line(const checker_setup *setup, uint32_t site, uint32_t beside)
{
    const source_frame *frame = sites_user_frame(setup->sites, site);
    const source_frame *other = sites_user_frame(setup->sites, beside);
    if (frame == NULL) {
        return format_label("an unknown line");
    }
    if (other != NULL && g_str_equal(frame->path, other->path)) {
        return format_label("line %d", frame->line);
    }
    return format_label("%s:%d", frame->file, frame->line);
}

char *wording_between(const checker_setup *setup, uint32_t earlier, uint32_t later)
{
    const source_frame *from = sites_user_frame(setup->sites, earlier);
    const source_frame *to = sites_user_frame(setup->sites, later);
    if (from == NULL || to == NULL) {
        return g_strdup("between the two");
    }
    if (!g_str_equal(from->path, to->path)) {
        return g_strdup_printf("between %s:%d and %s:%d", from->file, from->line, to->file, to->line);
    }
    if (from->line == to->line) {
        return g_strdup_printf("between one pass through line %d and the next", from->line);
    }
    bool goes_round = from->line > to->line && g_strcmp0(from->function, to->function) == 0;
    return g_strdup_printf("between lines %d and %d%s", from->line, to->line,
                           goes_round ? " (from one turn of the loop to a later one)" : "");
}

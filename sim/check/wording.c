#include "sim/check/wording.h"

#include <inttypes.h>

enum { MAX_PARTIES = 4 };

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

const char *wording_actor(const checker_setup *setup, const memory_access *by)
{
    const char *written = written_call(setup->sites, by->site, by->form);
    return written != NULL ? written : "the scalar code";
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
        char *what = g_strjoin(" ", wording_actor(setup, side->by),
                               side->deed != NULL ? side->deed : wording_verb(side->by), NULL);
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
    return line_label(setup->sites, site, beside);
}

static bool is_same_line(const source_frame *left, const source_frame *right)
{
    return left->line == right->line && g_str_equal(left->path, right->path);
}

// Speaks of the function in which the two calls part ways, since that is where something can go between them.
char *wording_between(const checker_setup *setup, uint32_t earlier, uint32_t later)
{
    int from_count = 0;
    int to_count = 0;
    const source_frame *from_stack = sites_frames(setup->sites, earlier, &from_count);
    const source_frame *to_stack = sites_frames(setup->sites, later, &to_count);
    if (from_count == 0 || to_count == 0) {
        return g_strdup("between the two");
    }
    const source_frame *from = from_stack + from_count - 1;
    const source_frame *to = to_stack + to_count - 1;
    while (from > from_stack && to > to_stack && is_same_line(from, to) && !from[-1].in_library && !to[-1].in_library) {
        from--;
        to--;
    }
    if (!g_str_equal(from->path, to->path)) {
        return g_strdup_printf("between %s:%d and %s:%d", from->file, from->line, to->file, to->line);
    }
    const source_frame *headline = sites_user_frame(setup->sites, later);
    bool is_elsewhere = headline != NULL && !g_str_equal(headline->path, to->path);
    label file = is_elsewhere ? format_label(" of %s", to->file) : (label){""};
    if (from->line == to->line) {
        return g_strdup_printf("between one pass through line %d%s and the next", from->line, file.text);
    }
    return g_strdup_printf("between lines %d and %d%s%s", from->line, to->line, file.text,
                           from->line > to->line ? " (from one pass to a later one)" : "");
}

// A map of each on-chip memory, with the bytes that the selected instruction reads and writes.
#include "viz/views/parts.h"

#include <math.h>

enum {
    MAP_HEIGHT = 24,
    MAP_GAP = 7,
    NAME_WIDTH = 56,
    USAGE_WIDTH = 136,
    ACCESS_HEIGHT = 6,
    FREE_WIDTH = 92,
    LEAST_LABEL_WIDTH = 36
};

// A bar that stands for the addresses from `begin` on.
typedef struct {
    box area;
    uint64_t begin, size_bytes;
} memory_map;

static box place_of(const memory_map *map, uint64_t address, uint64_t size_bytes)
{
    double points_per_byte = map->area.width / (double)MAX(map->size_bytes, 1);
    box place = {map->area.x + (float)(((double)address - (double)map->begin) * points_per_byte), map->area.y,
                 fmaxf((float)((double)size_bytes * points_per_byte), 2), map->area.height};
    return box_overlap(place, map->area);
}

static void put_buffer(viewer *view, const memory_map *map, const char *name, uint64_t address, uint64_t size_bytes)
{
    scene *out = &view->frame;
    box place = place_of(map, address, size_bytes);
    scene_fill(out, place, COLOUR_HOVER);
    scene_outline(out, place, 1, COLOUR_FAINT);
    label caption = format_label("%s  %s", name, size_label((double)size_bytes).text);
    box room = box_inset(place, 4, 0);
    if (room.width >= fminf(scene_text_width(out, FONT_SMALL, name), LEAST_LABEL_WIDTH)) {
        scene_text(out, room, FONT_SMALL, COLOUR_TEXT, ALIGN_CENTRE,
                   scene_text_width(out, FONT_SMALL, caption.text) <= room.width ? caption.text : name);
    }
    tip_on(view, place,
           format_label("%s\nbytes %s to %s", caption.text, count_label((double)(address - map->begin)).text,
                        count_label((double)(address - map->begin + size_bytes)).text)
               .text);
}

static uint32_t selected_operand_count(const viewer *view)
{
    const stored_run *run = viewer_run(view);
    return view->selection.kind == PICK_SLICE ? run_call_at(run, view->selection.event)->operand_count : 0;
}

static aicsim_timeline_operand selected_operand(const viewer *view, uint32_t position)
{
    return aicsim_timeline_get_operand(viewer_run(view)->timeline, view->selection.event, position);
}

// Reads lie along the top and writes along the bottom, so colour is not their only sign. A strided access is hatched.
static void put_access(viewer *view, const memory_map *map, const aicsim_timeline_operand *operand)
{
    box place = place_of(map, operand->address, operand->span_bytes);
    const struct {
        bool applies;
        box edge;
        colour ink;
    } sides[] = {
        {operand->reads, {place.x, place.y - 1, place.width, ACCESS_HEIGHT}, COLOUR_READ},
        {operand->writes, {place.x, box_bottom(place) - ACCESS_HEIGHT + 1, place.width, ACCESS_HEIGHT}, COLOUR_WRITE}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (sides[i].applies && operand->span_bytes > 0) {
            scene_fill(&view->frame, place, colour_fade(sides[i].ink, 0.22));
            scene_fill(&view->frame, sides[i].edge, sides[i].ink);
            if (operand->touched_bytes < operand->span_bytes) {
                scene_hatch(&view->frame, sides[i].edge, COLOUR_BACKGROUND);
            }
        }
    }
    tip_on(view, place, operand_label(viewer_run(view), operand).text);
}

static box put_frame(sheet *page, const char *name, const char *size)
{
    box row = cut_top(&page->rest, MAP_HEIGHT);
    cut_top(&page->rest, MAP_GAP);
    scene_text(page->out, cut_left(&row, NAME_WIDTH), FONT_BOLD, COLOUR_TEXT, ALIGN_LEFT, name);
    scene_text(page->out, cut_right(&row, USAGE_WIDTH), FONT_SMALL, COLOUR_DIM, ALIGN_RIGHT, size);
    scene_fill(page->out, row, COLOUR_BACKGROUND);
    scene_outline(page->out, row, 1, COLOUR_BORDER);
    return row;
}

static void put_space(sheet *page, aicsim_space space)
{
    viewer *view = page->view;
    const stored_run *run = viewer_run(view);
    const GArray *ranges = run->used_ranges[space];
    if (ranges->len == 0) {
        return;
    }
    uint64_t used_bytes = 0;
    uint64_t covered_until = 0;
    for (guint i = 0; i < ranges->len; i++) {
        const used_range *range = &g_array_index(ranges, used_range, i);
        used_bytes += MAX(range->end, covered_until) - MAX(range->begin, covered_until);
        covered_until = MAX(range->end, covered_until);
    }
    uint64_t capacity_bytes = run->info->space_bytes[space];
    label size = format_label("%s of %s", size_label((double)used_bytes).text, size_label((double)capacity_bytes).text);
    box bar = put_frame(page, aicsim_space_name(space), size.text);
    box gauge = {box_right(bar) + 2 * PAD, box_bottom(bar) - 3, USAGE_WIDTH - 2 * PAD, 3};
    scene_fill(page->out, gauge, COLOUR_BORDER);
    scene_fill(page->out, cut_left(&gauge, gauge.width * (float)used_bytes / (float)MAX(capacity_bytes, 1)),
               COLOUR_ACCENT);
    // The free end is squeezed, so that small buffers can be told apart. The gauge keeps the true share.
    if (covered_until < capacity_bytes) {
        scene_text(page->out, cut_right(&bar, FREE_WIDTH), FONT_SMALL, COLOUR_FAINT, ALIGN_CENTRE,
                   format_label("%s free", size_label((double)(capacity_bytes - covered_until)).text).text);
    }
    memory_map map = {bar, 0, covered_until};
    for (guint i = 0; i < ranges->len; i++) {
        const used_range *range = &g_array_index(ranges, used_range, i);
        put_buffer(view, &map, range->name ? range->name : "", range->begin, range->end - range->begin);
    }
    for (uint32_t i = 0; i < selected_operand_count(view); i++) {
        aicsim_timeline_operand operand = selected_operand(view, i);
        if (operand.space == space) {
            put_access(view, &map, &operand);
        }
    }
}

static void put_tensors(sheet *page)
{
    for (uint32_t i = 0; i < selected_operand_count(page->view); i++) {
        aicsim_timeline_operand operand = selected_operand(page->view, i);
        if (operand.space == AICSIM_SPACE_GM && operand.buffer != AICSIM_NO_INDEX) {
            const aicsim_timeline_buffer *tensor = viewer_run(page->view)->info->buffers[operand.buffer];
            memory_map map = {put_frame(page, "GM", ""), tensor->address, tensor->size_bytes};
            put_buffer(page->view, &map, tensor->name, tensor->address, tensor->size_bytes);
            put_access(page->view, &map, &operand);
        }
    }
}

void lay_out_memory(viewer *view, box area)
{
    sheet page = sheet_begin_page(view, SCROLL_TAB + TAB_MEMORY, area);
    box legend = cut_top(&page.rest, ROW_HEIGHT);
    cut_top(&page.rest, MAP_GAP);
    if (selected_operand_count(view) > 0) {
        label selected = pick_label(view, &view->selection);
        cut_left(&legend, scene_text(page.out, legend, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, selected.text) + 2 * PAD);
        box sample = legend_entry(view, &legend, "reads");
        scene_fill(page.out, cut_top(&sample, ACCESS_HEIGHT), COLOUR_READ);
        sample = legend_entry(view, &legend, "writes");
        scene_fill(page.out, cut_bottom(&sample, ACCESS_HEIGHT), COLOUR_WRITE);
        sample = legend_entry(view, &legend, "strided");
        scene_fill(page.out, sample, COLOUR_DIM);
        scene_hatch(page.out, sample, COLOUR_BACKGROUND);
    } else {
        scene_text(page.out, legend, FONT_BODY, COLOUR_DIM, ALIGN_LEFT,
                   "Select a slice to see what it reads and writes.");
    }
    for (aicsim_space space = AICSIM_SPACE_UB; space < AICSIM_SPACE_COUNT; space++) {
        put_space(&page, space);
    }
    put_tensors(&page);
    sheet_end(&page);
}

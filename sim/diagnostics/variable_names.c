#include "sim/diagnostics/variable_names.h"

#include <stdlib.h>

// A name with its members and subscripts, as in `this->stage.in[i]`.
#define VARIABLE "(?:this->)?([A-Za-z_](?:\\w|\\.|->|\\[[^]]*\\])*)"
#define TEMPLATE_ARGUMENTS "(?:<(?:[^<>]|<[^<>]*>)*>)?"

// The first group of the match that lies nearest to a column, or NULL.
static char *nearest_match(const char *pattern, const char *text, int column)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char *nearest = NULL;
    int least_distance = INT_MAX;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int begin = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &begin, &end);
        int distance = abs(column - CLAMP(column, begin, end));
        if (distance < least_distance) {
            least_distance = distance;
            g_free(nearest);
            nearest = g_match_info_fetch(match, 1);
        }
    }
    return nearest;
}

static const char *line_beside(site_table *sites, const source_frame *frame, int offset)
{
    source_frame beside = *frame;
    beside.line += offset;
    return sites_whole_line(sites, &beside);
}

static char *first_argument(site_table *sites, const source_frame *frame, const char *call)
{
    g_autofree char *text = g_strjoin("\n", line_beside(sites, frame, 0), line_beside(sites, frame, 1), NULL);
    g_autofree char *pattern = g_strconcat(call, TEMPLATE_ARGUMENTS "\\s*\\((?:[\\s*]|//.*+)*" VARIABLE, NULL);
    return nearest_match(pattern, text, frame->column);
}

static char *declared_or_assigned(site_table *sites, const source_frame *frame)
{
    const char *line = line_beside(sites, frame, 0), *before = line_beside(sites, frame, -1);
    if (g_str_has_suffix(before, "=")) {
        return nearest_match(VARIABLE "\\s*=$", before, 0);
    }
    char *assigned = nearest_match(VARIABLE "\\s*=(?!=)[^;]*(?:LocalTensor|Alloc)", line, frame->column);
    return assigned ? assigned : nearest_match("(?:>|\\),)\\s*(\\w+)\\s*[({]", line, frame->column);
}

char *variable_name_at(site_table *sites, uint32_t site)
{
    // The innermost, since a header library names its own buffers.
    int frame_count = 0;
    const source_frame *frame = sites_frames(sites, site, &frame_count);
    const char *call = sites_call(sites, site);
    if (frame_count == 0 || !call) {
        return g_strdup("a buffer");
    }
    bool is_result = g_str_equal(call, "LocalTensor") || g_str_equal(call, "Alloc");
    char *name = is_result ? declared_or_assigned(sites, frame) : first_argument(sites, frame, call);
    return name ? name : g_strdup_printf("the buffer of line %d", frame->line);
}

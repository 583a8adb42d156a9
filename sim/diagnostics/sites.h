// A site is a place in the kernel together with the calls that led there. Sites are small dense numbers, cheap to make
// while the kernel runs, and are turned into source lines only when somebody asks.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SITE_NONE = 0 };

typedef struct {
    const char *path;     // absolute, to read the text
    const char *file;     // as shown: relative to the case's folder or to the bundled kernels
    const char *function; //
    int line;
    bool in_library; // in kernels/lib or a header library, so the caller's line is the one that the user can change
    int column;      // of the called name, from 1. It is too far right after a macro, and too far left after a comment
    // Only between a resolver and the table: the frame lies in the kernel-facing headers, in those of the tensor API,
    // and in those of the high-level calls other than Matmul.
    bool in_header, in_tensor_api, in_high_level_call;
} source_frame;

// Appends the source_frames of a return address, innermost first.
// The strings need to last only until the next call.
typedef void (*site_resolver)(void *context, const void *pc, GArray *frames);

typedef struct site_table site_table;

site_table *sites_create(site_resolver resolver, void *resolver_context);
void sites_destroy(site_table *sites);

// An entry may itself lie in a library. The user's line that launched it then ends the frames of every site that has no
// other. It is copied, and must be given before any site is looked at.
void sites_set_launch(site_table *sites, const source_frame *launch);

uint32_t sites_intern(site_table *sites, uint32_t caller_site, const void *pc);
uint32_t sites_caller(const site_table *sites, uint32_t site);
uint32_t sites_count(const site_table *sites); // every site is below this

// Innermost first, without those inside the kernel-facing headers. Valid as long as the table. None for SITE_NONE.
const source_frame *sites_frames(site_table *sites, uint32_t site, int *frame_count);
// The function of the kernel-facing headers that the kernel called, such as "DataCopy" or "GetValue", or NULL.
const char *sites_call(site_table *sites, uint32_t site);
bool sites_in_tensor_api(site_table *sites, uint32_t site);      // whether that function belongs to it
bool sites_in_high_level_call(site_table *sites, uint32_t site); // whether it is one, other than Matmul
// The innermost frame outside any library, or NULL.
const source_frame *sites_user_frame(site_table *sites, uint32_t site);
// One number for all the sites with the same frames, which the compiler makes when it unrolls or duplicates code.
uint32_t sites_canonical(site_table *sites, uint32_t site);
// The text of a frame's line, without its indentation; "" if the file cannot be read.
const char *sites_line_text(site_table *sites, const source_frame *frame);
const char *sites_whole_line(site_table *sites, const source_frame *frame); // with its indentation

// The timeline file: a header, the events, and then the tables as JSON. docs/timeline-format.md describes it.
#pragma once

#include "aicsim/timeline.h"

#include <glib.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define TIMELINE_MAGIC "AICSIMTL"
enum { TIMELINE_VERSION = 1, TIMELINE_MAGIC_BYTES = 8 };

// Far beyond any run, and small enough that no sum of times overflows.
#define TIMELINE_MAX_CYCLES 1e15

typedef struct {
    char magic[TIMELINE_MAGIC_BYTES];
    uint32_t version;
    uint32_t event_count;
    uint64_t table_bytes; // a multiple of 8
    uint64_t checksum;    // of everything after the header
} stored_header;

#define STORED_STUCK (UINT32_C(1) << 31)

typedef struct {
    double start_cycles;
    uint64_t address; // added to that of its call's moving operand, so that a loop over a tensor needs one call
    float queued_cycles, occupied_cycles, duration_cycles, bank_conflict_cycles;
    uint32_t sequence;
    uint32_t call; // with STORED_STUCK
    uint32_t cause;
    uint32_t hbm_read_bytes, hbm_write_bytes, l2_hit_bytes;
} stored_event;

G_STATIC_ASSERT(sizeof(stored_header) == 32 && sizeof(stored_event) == 56);

static inline double stored_end_cycles(const stored_event *event)
{
    return event->start_cycles + event->duration_cycles;
}

// Sets the checksum of a whole file in memory, which is aligned to 8 bytes and at least as long as the header.
void timeline_seal(void *image, size_t size_bytes);
// Takes the reference to `image`.
aicsim_timeline *timeline_load(GBytes *image, char **error);
GBytes *timeline_image(const aicsim_timeline *timeline);

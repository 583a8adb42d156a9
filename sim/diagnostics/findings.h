// What a run found wrong with a kernel. Repeats fold into one finding with a count.
#pragma once

#include "isa/machine.h"
#include "sim/diagnostics/sites.h"

typedef enum {
    FINDING_RACE,
    FINDING_DEADLOCK,
    FINDING_FLAG,
    FINDING_BOUNDS,
    FINDING_CAPACITY,
    FINDING_ALIGNMENT,
    FINDING_RANGE,
    FINDING_UNINITIALIZED,
    FINDING_STATE,
    FINDING_COHERENCE,
    FINDING_UNSUPPORTED,
    FINDING_CRASH,
    FINDING_TIMEOUT,
    FINDING_TILING,
    FINDING_NAN,
    FINDING_NEEDLESS_SYNC,
    FINDING_QUEUE,
    FINDING_KIND_COUNT,
} finding_kind;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } finding_severity;

typedef struct {
    uint32_t site;
    int core; // a position in the launch's cores, or -1
    uint32_t block;
    isa_pipe pipe;
    uint64_t sequence;  // the instruction's number on its core, from 0, as in the timeline
    const char *what;   // this side's part: "asc_add reads"
    const char *buffer; // NULL if no bytes are involved
    isa_memory memory;
    uint64_t begin_byte, end_byte; // within the buffer
} finding_location;

typedef struct {
    finding_kind kind;
    finding_severity severity;
    const char *rule; // a literal that tells findings of one kind at one place apart: "set-twice"
    const char *message;
    const char *fix; // or NULL
    const finding_location *locations;
    int location_count;
    uint64_t count;
    bool ends_run; // such a finding cannot be silenced
} finding;

typedef struct finding_list finding_list;

// `sites` may be NULL if no finding has a location.
finding_list *findings_create(site_table *sites);
void findings_destroy(finding_list *findings);

// Copies everything. Folds into an earlier finding with the same kind, rule and source lines, or, if it has no
// location, with the same message.
void findings_add(finding_list *findings, const finding *found);
// Counts a repeat and returns true if such a finding is there already, which saves wording it again.
// `second_site` is SITE_NONE for a finding with one location.
bool findings_repeat(finding_list *findings, finding_kind kind, const char *rule, uint32_t first_site,
                     uint32_t second_site);

// Drops the findings of a kind with a frame at that line (0: any) of a file with that ending (NULL: any).
// Returns how many.
int findings_silence(finding_list *findings, finding_kind kind, const char *file, int line);
// Errors first, then warnings, then notes, each in the order found.
void findings_sort(finding_list *findings);
int findings_count(const finding_list *findings);
int findings_count_of(const finding_list *findings, finding_severity severity);
const finding *findings_at(const finding_list *findings, int position);

const char *finding_kind_name(finding_kind kind); // "needless-sync"
const char *finding_severity_name(finding_severity severity);
bool finding_kind_from_name(const char *name, finding_kind *kind);

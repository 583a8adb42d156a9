// What the tags of undefined bytes stand for, and the findings that tell it.
#pragma once

#include "sim/check/shadow.h"
#include "sim/check/wording.h"

typedef struct {
    touch source;     // the first access to bytes that nothing wrote, or the instruction that made them
    bool is_made;     // filler or padding
    bool is_used;     // arithmetic has taken them in since
    bool is_flat_row; // an mmad with m = 1 took them for the rest of A's row
    memory_access user;
    uint8_t used_from; // the tag that they had before that
} origin;

// The last tag before TAG_UNWRITTEN stands for every origin that did not fit in the table.
typedef struct {
    origin items[TAG_UNWRITTEN];
    int count;
} origin_table;

// The tag of an origin that is known already, or else TAG_DEFINED.
uint8_t origins_find(const origin_table *origins, uint32_t site, bool is_made);
uint8_t origins_add(origin_table *origins, const touch *source, bool is_made);
// The tag for a result that `user` computes from bytes with this tag.
uint8_t origins_use(origin_table *origins, uint8_t tag, const memory_access *user);

// Undefined bytes have reached `where`. Frees `lead`, which is the first half of the message.
void origins_report(const origin_table *origins, const checker_setup *setup, uint8_t tag, const char *rule,
                    const touch *where, char *lead);

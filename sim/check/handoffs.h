// Happens-before between cores: pairs each cross-core wait with the arrivals that release it.
#pragma once

#include "sim/check/order.h"

typedef struct handoffs handoffs;

handoffs *handoffs_create(const checker_setup *setup, sync_table *syncs);
void handoffs_destroy(handoffs *cross);

void handoffs_end_block(handoffs *cross, int core);
void handoffs_arrive(handoffs *cross, core_order *order, const viewpoint *view, const isa_instruction *instruction);
// `last_gm_access` is the core's latest.
void handoffs_wait(handoffs *cross, core_order *order, const viewpoint *view, const isa_instruction *instruction,
                   const memory_access *last_gm_access);

// Happens-before through GM: a core that polls learns all that the core that stored the value knew.
#pragma once

#include "sim/check/order.h"

typedef struct signal_table signal_table;

signal_table *signals_create(const checker_setup *setup);
void signals_destroy(signal_table *table);

// For each write of an instruction that is a signal.
void signals_publish(signal_table *table, core_order *order, const viewpoint *view, const touch *store);
void signals_poll(signal_table *table, core_order *order, const viewpoint *view, const isa_instruction *poll);
// Whether some core has polled one of these bytes so far.
bool signals_are_polled(const signal_table *table, byte_range bytes);

#pragma once

#include "sim/tune/journal.h"

const sweep_record *sweep_record_of(const aicsim_sweep *sweep);
const GPtrArray *sweep_ranking_of(const aicsim_sweep *sweep); // as record_ranking
// Writes the journal's last files, if there is one, and takes the record. `problem` is why it is unfinished, or NULL.
aicsim_sweep *sweep_conclude(sweep_record *record, sweep_journal *journal, const char *problem);

// A record for people and for scripts.
#pragma once

#include "sim/tune/record.h"

#include <stdio.h>

void export_json(FILE *file, const sweep_record *record);
void export_csv(FILE *file, const sweep_record *record);
// At most `top` usable rows and as many others; 0 is all. The caller frees it.
char *export_table(const sweep_record *record, int top, int columns, bool colour);

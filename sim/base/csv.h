// Cells of a CSV file. The caller puts the commas and the line ends.
#pragma once

#include <glib.h>

// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
void csv_append_text(GString *row, const char *text);
// With a decimal point in every locale.
void csv_append_number(GString *row, double value, int decimals);

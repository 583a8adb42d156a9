// Options of a run that look inside the kernel: see docs/debugging.md. Each launches the kernel again, so none changes
// a time or an ordering.
#ifndef AICSIM_INSPECT_H
#define AICSIM_INSPECT_H

#include "aicsim/run.h"

#ifdef __cplusplus
extern "C" {
#endif

// Traces this element, such as "y[3,17]", and not the worst. False if the text is too long.
bool aicsim_options_set_explain(aicsim_options *options, const char *element);
// Keeps the operands of the instructions at "FILE:LINE" for aicsim_result_write. False if the text is too long.
bool aicsim_options_set_dump(aicsim_options *options, const char *place);
// After a run with wrong values or addresses, compiles the kernel once more to find integers that were cut or wrapped.
void aicsim_options_watch_integers(aicsim_options *options, bool watches);

#ifdef __cplusplus
}
#endif

#endif

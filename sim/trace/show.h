// A result's chain and dump in the summary, the report and the timeline. Each does nothing for a result without them.
#pragma once

#include "sim/base/page.h"
#include "sim/report/result.h"

void page_put_trace(page *out, const aicsim_result *result);
void json_add_trace(cJSON *report, const aicsim_result *result);
// The chain as a list of one note, with a location for each step. The caller destroys it.
finding_list *trace_as_findings(const aicsim_result *result);

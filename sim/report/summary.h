// The parts of the summary.
#pragma once

#include "sim/base/page.h"
#include "sim/report/explanation.h"

void page_put_times(page *out, const explanation *explained);
void page_put_reasons(page *out, const explanation *explained);
void page_put_findings(page *out, const aicsim_result *result);
void page_put_wrong_elements(page *out, const aicsim_result *result, const output_result *output);

// log/ops_log.h has these too. A file may include both, so the two must spell them alike.
#pragma once

#include "log/log.h"

#define OPS_REPORT_VECTOR_INNER_ERR(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)
#define OPS_REPORT_CUBE_INNER_ERR(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)

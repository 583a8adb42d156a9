// The logging and checking macros of the vendor's older operator repositories.
#pragma once

#include "log/log_lines.h"
#include "securec.h"

#define OPS_LOG_D(subject, ...) AICSIM_LOG(DEBUG, subject, __VA_ARGS__)
#define OPS_LOG_I(subject, ...) AICSIM_LOG(INFO, subject, __VA_ARGS__)
#define OPS_LOG_W(subject, ...) AICSIM_LOG(WARNING, subject, __VA_ARGS__)
#define OPS_LOG_E(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)
#define OPS_LOG_E_WITHOUT_REPORT OPS_LOG_E
#define OPS_REPORT_VECTOR_INNER_ERR(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)
#define OPS_REPORT_CUBE_INNER_ERR(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)

#define OPS_CHECK AICSIM_CHECK
#define OP_CHECK AICSIM_CHECK
#define OPS_ERR_IF AICSIM_CHECK
#define OPS_LOG_E_IF(failed, subject, action, ...) AICSIM_CHECK(failed, OPS_LOG_E(subject, __VA_ARGS__), action)
#define OPS_LOG_E_IF_NULL(subject, pointer, action)                                                                    \
    OPS_LOG_E_IF((pointer) == nullptr, subject, action, "%s is null", #pointer)

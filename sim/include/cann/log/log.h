// The logging and checking macros of the vendor's operator repositories.
#pragma once

#include "log/log_lines.h"
#include "securec.h"
#include "util/shape_util.h"

#define OP_LOGD(subject, ...) AICSIM_LOG(DEBUG, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) AICSIM_LOG(INFO, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) AICSIM_LOG(WARNING, subject, __VA_ARGS__)
#define OP_LOGE(subject, ...) AICSIM_LOG(ERROR, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE

#define OP_CHECK_IF(failed, report, action)                                                                            \
    do {                                                                                                               \
        AICSIM_CHECK(failed, report, action)                                                                           \
    } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                                                   \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

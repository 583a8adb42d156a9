// What a result owns.
#pragma once

#include "sim/check/checker.h"
#include "sim/run/launch.h"
#include "sim/timeline/recorder.h"

struct run_resources {
    GStringChunk *names;
    // Until the launch is concluded.
    checker *check;
    timeline_recorder *recorder;
    // Only in the run of a case.
    aicsim_platform *platform;
    aicsim_case *definition;
    case_plan *plan;
    kernel_module *module;
    global_memory *memory;
};

aicsim_result *result_create(void);
// Takes the message.
void result_refuse(aicsim_result *result, char *message);

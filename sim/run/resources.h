// What a result owns.
#pragma once

#include "sim/check/checker.h"
#include "sim/run/launch.h"
#include "sim/timeline/recorder.h"

struct run_resources {
    GStringChunk *names;
    kernel_module *launched; // borrowed: it gives the sites their lines
    // Until the launch is concluded.
    checker *check;
    timeline_recorder *recorder;
    // Only in the run of a case.
    aicsim_platform *platform;
    aicsim_case *definition;
    case_plan *plan;
    kernel_module *module;
    global_memory *memory;
    aicsim_result *watched; // of the launch that watched integers, or NULL
    GPtrArray *adopted;     // the locations of its findings that stand for sites here, or NULL
};

aicsim_result *result_create(void);
// Takes the message.
void result_refuse(aicsim_result *result, char *message);

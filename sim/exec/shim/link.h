// The shim's side of sim/exec/request.h.
#pragma once

#include "sim/compile/shim/shim.h"
#include "sim/exec/request.h"

// Empty where the file is a case's kernel, whose host code does not run.
extern program_link aicsim_shim_link;

aclError aicsim_shim_ask(const program_request *request);

#define ASK(...) aicsim_shim_ask(&(program_request){.call = __func__, .pc = CALLER, .what = __VA_ARGS__})

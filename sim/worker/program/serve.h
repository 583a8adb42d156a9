// The worker's side of the channel.
#pragma once

#include "sim/worker/report.h"

// Until the client is gone.
void serve_requests(int channel);
// All of `aicsim exec`, whose program needs the command's own input, output and signals.
int run_whole_program(int argc, char **argv);

// Each fills the report of one kind of job.
void serve_run(aicsim_request *request, aicsim_report *report);
void serve_preview(aicsim_request *request, aicsim_report *report);
void serve_study(const aicsim_request *request, aicsim_report *report);

// For those. No tick may cut into a message, so all talk with the client lies between these two.
int talk_begin(void); // gives the channel
void talk_end(void);
void tell_client(message_kind kind, const void *bytes, size_t size_bytes);
// Whether what is printed from now on reaches the client, if it asked for that.
void pass_on_prints(bool passes);

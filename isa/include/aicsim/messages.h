// What the Matmul object asks of the simulator: the messages between a block's vector cores and its cube core, and a
// verdict on its tiling.
#ifndef AICSIM_MESSAGES_H
#define AICSIM_MESSAGES_H

#include "aicsim/kernel.h"

AICSIM_BEGIN_C
// How many vector cores a block has.
int aicsim_vector_cores(void);
// Sends bytes to the cube core. They arrive after the stores to GM that this vector core has issued so far.
void aicsim_post(const void *body, uint32_t size_bytes);
// Waits for the next message of that vector core, or of either with -1. Returns its sender's sub-block.
int aicsim_receive(int sub_block, void *body);
// Lets one aicsim_await_reply on that channel return, once the pipe has finished what it has been given.
void aicsim_reply(pipe_t pipe, int sub_block, int channel);
void aicsim_await_reply(int channel);

// The kernel's line that is running, with the calls that led there.
uint32_t aicsim_site(void);
// From here on the calling function acts as if that line had called it. It must not be inlined, and must put back what
// this returns before it ends.
uint32_t aicsim_act_for(uint32_t site);

// Notes the TCubeTiling that an object was given. Returns the rule that it breaks as it is used, or NULL.
// The arguments are two TCubeTiling and a MatmulConfig of lib/matmul_tiling.h.
const char *aicsim_judge_tiling(const void *given, const void *used, const void *config);
AICSIM_END_C

#endif

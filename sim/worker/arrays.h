// Each array is a .npy file in memory, so a case takes it by the rules of any other.
#pragma once

#include "aicsim/arrays.h"
#include "sim/case/plan.h"
#include "sim/worker/channel.h"

#define ARRAY_FOLDER "/proc/self/fd/"

aicsim_arrays *arrays_create(void);
void arrays_destroy(aicsim_arrays *arrays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_arrays, arrays_destroy)

// Gives the memory for the tensor's elements.
void *arrays_add_tensor(aicsim_arrays *arrays, const plan_tensor *tensor, char **error);
// It takes the place of any other of the new name.
void arrays_rename(aicsim_arrays *arrays, const char *old_name, const char *new_name);
// The path by which this process can open it. The caller frees it.
char *arrays_path(const aicsim_arrays *arrays, size_t position);
void arrays_add_to_checksum(const aicsim_arrays *arrays, GChecksum *sum);
// They can then be read, but not sent. A program may keep more reports than it may open files.
void arrays_close_files(aicsim_arrays *arrays);

bool arrays_send(const aicsim_arrays *arrays, int channel, message_kind kind);
// Takes the message's descriptor.
bool arrays_receive(aicsim_arrays *arrays, channel_message *message);

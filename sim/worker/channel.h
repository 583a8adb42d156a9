// Messages on the socket between a client and its worker.
#pragma once

#include "sim/base/wire.h"

typedef enum {
    // To the worker.
    MESSAGE_REQUEST,        // after its arrays
    MESSAGE_REFERENCE_DONE, // after the expected arrays; whether it succeeded
    // Both ways, with a descriptor.
    MESSAGE_INPUT,
    MESSAGE_OUTPUT, // as it is, or as it should be
    // To the client.
    MESSAGE_PRINT,
    MESSAGE_PROGRESS,      // run_progress
    MESSAGE_STEP,          // step_count and the activity
    MESSAGE_FILES_READ,    // their paths, each with its zero
    MESSAGE_ASK_REFERENCE, // after the inputs; the parameters
    MESSAGE_TIMELINE,
    MESSAGE_REPORT,     // after the outputs
    MESSAGE_LAST_WORDS, // last_words
} message_kind;

typedef struct {
    uint64_t instructions;
    double done, simulated_us;
} run_progress;

typedef struct {
    size_t done, total;
} step_count;

typedef struct {
    int signal_number;
    bool was_in_host_code;
    char reason[256];
} last_words;

typedef struct {
    message_kind kind;
    void *bytes; // followed by a zero, so that text needs none
    wire_reader body;
    int descriptor; // or -1
} channel_message;

void channel_message_clear(channel_message *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(channel_message, channel_message_clear)

// Each is false if the other end is gone. Sending is safe in a signal handler. `descriptor` may be -1.
bool channel_send(int channel, message_kind kind, const void *bytes, size_t size_bytes, int descriptor);
bool channel_send_text(int channel, message_kind kind, const char *text);
bool channel_receive(int channel, channel_message *message);

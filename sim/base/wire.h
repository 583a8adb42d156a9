// Values as bytes, between two processes of one build. They are taken in the order in which they were put.
#pragma once

#include "sim/base/json.h"

void wire_put(GByteArray *wire, const void *bytes, size_t size_bytes);
// Each takes NULL too. A tree arrives exactly as it is, which printing it would not promise.
void wire_put_text(GByteArray *wire, const char *text);
void wire_put_tree(GByteArray *wire, const cJSON *item);

// Past the end, everything reads as zero or NULL.
typedef struct {
    const uint8_t *next;
    size_t left_bytes;
} wire_reader;

void wire_take(wire_reader *wire, void *bytes, size_t size_bytes);
// It points into the wire's bytes.
const char *wire_take_text(wire_reader *wire);
cJSON *wire_take_tree(wire_reader *wire);

// The parsers that we wrote, each driven as far as the product would drive it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `parser` is the name of a folder of the corpus. False, with a message, if it refuses the bytes.
bool parse_fully(const char *parser, const uint8_t *bytes, size_t size_bytes, char **error);

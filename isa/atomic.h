// Stores to GM under the core's atomic mode.
#pragma once

#include "isa/registers.h"

// Combines `source` into `target`, element by element in the mode's type; with no mode it copies. Neither needs to be
// aligned. Bytes after the last whole element are left alone. "Atomic" is the card's word: this takes no host lock.
void isa_atomic_store(isa_atomic_mode mode, uint8_t *target, const uint8_t *source, size_t size_bytes);
// The same store on definedness tags.
void isa_atomic_store_tags(isa_atomic_mode mode, uint8_t *target, const uint8_t *source, size_t size_bytes);

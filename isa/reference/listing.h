// The block of code and the table of facts that an entry shows. `calls` is an array of call.
#pragma once

#include <glib.h>

void listing_write_declarations(GString *out, const GPtrArray *calls);
void listing_write_facts(GString *out, const GPtrArray *calls);

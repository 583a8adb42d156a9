// What the code says of each name that a page can list.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    char *limits;        // "0 to 255", "UB, aligned to 32 bytes", or NULL
    bool has_own_limits; // a number with a narrower range than its declared type
    bool needs_meaning;  // a number whose unit its name and type do not tell
} call_parameter;

typedef struct {
    char *name;
    GPtrArray *declarations; // of text, each without repeats
    GArray *parameters;      // of call_parameter, over all overloads
    char *facts;             // for a row of the instruction table, the cells after its name in FACTS_HEADING
    bool has_sync_twin;
    bool is_described; // some page lists it
} call;

#define FACTS_HEADING "| Call | Core | Pipe | Types | Timing |\n|---|---|---|---|---|\n"

// `calls` is an array of call, in the order of their declarations.
GPtrArray *calls_new(void);
call *calls_find_or_add(GPtrArray *calls, const char *name);
call_parameter *call_add_parameter(call *self, const char *name);
// Without its class, "host:" or "lib:".
const char *call_short_name(const call *self);

// Adds the C API and the intrinsics. `profile_text` is the family's timing profile.
void calls_add_table(GPtrArray *calls, const char *profile_text);

// Adds what the C++ headers and the C library declare. A member is "Class::member". A name of the host side starts with
// "host:", and one of the C library with "lib:". `declared` gets every name that the C++ headers declare, macros too,
// and `public_names` those of namespace AscendC. False if the headers do not compile.
bool calls_add_headers(GPtrArray *calls, const char *generated_folder, GHashTable *declared, GHashTable *public_names);

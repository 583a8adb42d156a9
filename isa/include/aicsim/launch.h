// What the token pass turns entries and launches into. Kernels do not use it themselves.
//
// `scale<<<8, 0, stream>>>(x)` becomes `(aicsim_configure(8, 0, stream), scale(x))`. In a whole program the body of
// `scale` becomes a lambda given to `aicsim_launch`, so the compiler deals with overloads, templates and conversions,
// and each block runs on a copy of the arguments.
#ifndef AICSIM_LAUNCH_H
#define AICSIM_LAUNCH_H

#include <stddef.h>
#include <stdint.h>

// A kernel gains the table `aicsim_entries` of these, which ends with a NULL name.
typedef struct aicsim_entry {
    const char *name;
    int cube_ratio, vector_ratio, mixed;
} aicsim_entry;

#ifdef __cplusplus
extern "C" {
#endif
void aicsim_set_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void *stream);
void aicsim_run_launch(const aicsim_entry *entry, void (*run)(void *arguments), const void *arguments,
                       size_t size_bytes);
#ifdef __cplusplus
}

// Older programs pass nullptr in the second place.
template <class Size = int>
__attribute__((always_inline)) inline void aicsim_configure(uint64_t blocks, Size ub_bytes = 0, void *stream = nullptr)
{
    aicsim_set_launch(blocks, (uint64_t)ub_bytes, stream);
}

template <class Body> void aicsim_run_body(void *body)
{
    (*(Body *)body)();
}

template <class Body> void aicsim_launch(aicsim_entry entry, const Body &body)
{
    static_assert(__is_trivially_copyable(Body), "the arguments of a kernel reach the card as plain bytes");
    aicsim_run_launch(&entry, aicsim_run_body<Body>, &body, sizeof body);
}
#endif

#endif

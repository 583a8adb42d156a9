// Prints elements of any memory, once every pipe has drained. Defining ASCENDC_DUMP as 0 turns it off.
#ifndef AICSIM_DUMP_H
#define AICSIM_DUMP_H

#include "c_api/dispatch.h"

AICSIM_BEGIN_C
// `type` is an isa_type.
void aicsim_dump(int type, const volatile void *input, uint32_t desc, uint32_t dump_size);
// The same in nested brackets, if there are any dimensions.
void aicsim_dump_in_shape(int type, const volatile void *input, uint32_t desc, uint32_t dump_size,
                          const uint32_t *shape, int dimension_count);
AICSIM_END_C

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define AICSIM_DUMP(input, desc, dump_size) ((void)(input), (void)(desc), (void)(dump_size))
#else
#define AICSIM_DUMP(input, desc, dump_size) aicsim_dump(AICSIM_POINTEE(input), input, desc, dump_size)
#endif

#ifdef __cplusplus
template <class T> AICSIM_INLINE void asc_dump(T *input, uint32_t desc, uint32_t dump_size)
{
    AICSIM_DUMP(input, desc, dump_size);
}
#else
#define asc_dump AICSIM_DUMP
#endif

// The pointer itself tells its memory.
#define asc_dump_gm asc_dump
#define asc_dump_ubuf asc_dump
#define asc_dump_l1buf asc_dump
#define asc_dump_cbuf asc_dump

#endif

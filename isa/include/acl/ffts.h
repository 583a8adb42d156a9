// The one call of the runtime beneath ACL that programs make to launch a kernel.
#ifndef AICSIM_ACL_FFTS_H
#define AICSIM_ACL_FFTS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void *rtStream_t;

static const rtError_t RT_ERROR_NONE = 0;

// Gives what aclrtGetHardwareSyncAddr does.
rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size);

#ifdef __cplusplus
}
#endif

#endif

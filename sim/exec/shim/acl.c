// The calls of acl/acl.h.
// First, as in a kernel.
#include "intrinsics/builtins.h"

#include "acl/ffts.h"
#include "sim/exec/shim/link.h"

// Hints, priorities and time limits change nothing here.
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef union {
    half value;
    aclFloat16 bits;
} half_bits;

aclError aclInit(const char *config_path)
{
    return ASK(REQUEST_INIT);
}

aclError aclFinalize(void)
{
    return ASK(REQUEST_FINALIZE);
}

const char *aclGetRecentErrMsg(void)
{
    const char *message = NULL;
    ASK(REQUEST_LAST_MESSAGE, .answer = &message);
    return message;
}

aclError aclrtGetLastError(aclrtLastErrLevel level)
{
    return ASK(REQUEST_LAST_ERROR, .number = 1);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level)
{
    return ASK(REQUEST_LAST_ERROR);
}

float aclFloat16ToFloat(aclFloat16 value)
{
    return (half_bits){.bits = value}.value;
}

aclFloat16 aclFloatToFloat16(float value)
{
    return (half_bits){.value = (half)value}.bits;
}

aclError aclrtSetDevice(int32_t device)
{
    return ASK(REQUEST_SET_DEVICE, .device = device);
}

aclError aclrtResetDevice(int32_t device)
{
    return ASK(REQUEST_RESET_DEVICE, .device = device);
}

aclError aclrtResetDeviceForce(int32_t device)
{
    return ASK(REQUEST_RESET_DEVICE, .device = device, .is_forced = true);
}

aclError aclrtGetDevice(int32_t *device)
{
    return ASK(REQUEST_GET_DEVICE, .answer = device);
}

aclError aclrtGetDeviceCount(uint32_t *count)
{
    return ASK(REQUEST_CONSTANT, .answer = count, .number = 1);
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value)
{
    return ASK(REQUEST_CORE_COUNT, .answer = value, .device = device, .number = attribute);
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t *value)
{
    if (info == ACL_DEVICE_INFO_L2_SIZE) {
        return ASK(REQUEST_L2_BYTES, .answer = value, .device = device);
    }
    aclrtDevAttr cores =
        info == ACL_DEVICE_INFO_VECTOR_CORE_NUM ? ACL_DEV_ATTR_VECTOR_CORE_NUM : ACL_DEV_ATTR_AICORE_CORE_NUM;
    return ASK(REQUEST_CORE_COUNT, .answer = value, .device = device, .number = cores);
}

aclError aclrtGetRunMode(aclrtRunMode *mode)
{
    return ASK(REQUEST_CONSTANT, .answer = mode, .number = ACL_HOST);
}

const char *aclrtGetSocName(void)
{
    const char *name = NULL;
    ASK(REQUEST_CHIP_NAME, .answer = &name);
    return name;
}

aclError aclrtGetHardwareSyncAddr(void **address)
{
    return ASK(REQUEST_SYNC_ADDRESS, .answer = address);
}

rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size)
{
    aclError error = ASK(REQUEST_SYNC_ADDRESS, .answer = address);
    return error ? error : ASK(REQUEST_CONSTANT, .answer = size, .number = SYNC_AREA_BYTES);
}

aclError aclrtSynchronizeDevice(void)
{
    return ASK(REQUEST_SYNC_DEVICE);
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms)
{
    return ASK(REQUEST_SYNC_DEVICE);
}

aclError aclrtCreateContext(aclrtContext *context, int32_t device)
{
    return ASK(REQUEST_CREATE, .answer = context, .kind = HANDLE_CONTEXT, .device = device);
}

aclError aclrtDestroyContext(aclrtContext context)
{
    return ASK(REQUEST_DESTROY, .handle = context, .kind = HANDLE_CONTEXT);
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    return ASK(REQUEST_SET_CONTEXT, .handle = context);
}

aclError aclrtGetCurrentContext(aclrtContext *context)
{
    return ASK(REQUEST_GET_CONTEXT, .answer = context);
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream *stream)
{
    return ASK(REQUEST_DEFAULT_STREAM, .answer = stream);
}

aclError aclrtCreateStream(aclrtStream *stream)
{
    return ASK(REQUEST_CREATE, .answer = stream, .kind = HANDLE_STREAM);
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flags)
{
    return ASK(REQUEST_CREATE, .answer = stream, .kind = HANDLE_STREAM);
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    return ASK(REQUEST_DESTROY, .handle = stream, .kind = HANDLE_STREAM);
}

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    return ASK(REQUEST_DESTROY, .handle = stream, .kind = HANDLE_STREAM, .is_forced = true);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    return ASK(REQUEST_SYNC, .handle = stream, .kind = HANDLE_STREAM);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms)
{
    return ASK(REQUEST_SYNC, .handle = stream, .kind = HANDLE_STREAM);
}

// Work is done by the time that it is queued, and a program that sees so has waited for it.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status)
{
    aclError error = ASK(REQUEST_SYNC, .handle = stream, .kind = HANDLE_STREAM);
    return error ? error : ASK(REQUEST_CONSTANT, .answer = status, .number = ACL_STREAM_STATUS_COMPLETE);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    return ASK(REQUEST_WAIT, .handle = event, .stream = stream);
}

aclError aclrtCreateEvent(aclrtEvent *event)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT,
               .number = ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE | EVENT_RESET_UNDEFINED);
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT, .number = flags);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT, .number = flags | EVENT_RESET_REFUSED);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return ASK(REQUEST_DESTROY, .handle = event, .kind = HANDLE_EVENT);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return ASK(REQUEST_RECORD, .handle = event, .stream = stream);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    return ASK(REQUEST_RESET_EVENT, .handle = event, .stream = stream);
}

// As for aclrtStreamQuery.
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status)
{
    aclError error = ASK(REQUEST_SYNC, .handle = event, .kind = HANDLE_EVENT);
    return error ? error : ASK(REQUEST_CONSTANT, .answer = status, .number = ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    return ASK(REQUEST_SYNC, .handle = event, .kind = HANDLE_EVENT);
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout_ms)
{
    return ASK(REQUEST_SYNC, .handle = event, .kind = HANDLE_EVENT);
}

aclError aclrtEventElapsedTime(float *ms, aclrtEvent start, aclrtEvent end)
{
    return ASK(REQUEST_ELAPSED, .answer = ms, .handle = start, .later_event = end);
}

aclError aclrtMalloc(void **pointer, size_t size, aclrtMemMallocPolicy policy)
{
    return ASK(REQUEST_ALLOCATE, .answer = pointer, .number = size);
}

aclError aclrtMallocAlign32(void **pointer, size_t size, aclrtMemMallocPolicy policy)
{
    return ASK(REQUEST_ALLOCATE, .answer = pointer, .number = (size + 31) / 32 * 32);
}

aclError aclrtFree(void *pointer)
{
    return ASK(REQUEST_FREE, .handle = pointer);
}

aclError aclrtMallocHost(void **pointer, size_t size)
{
    return ASK(REQUEST_ALLOCATE, .answer = pointer, .number = size, .place = PLACE_HOST);
}

aclError aclrtFreeHost(void *pointer)
{
    return ASK(REQUEST_FREE, .handle = pointer, .place = PLACE_HOST);
}

aclError aclrtPointerGetAttributes(const void *pointer, aclrtPtrAttributes *attributes)
{
    return ASK(REQUEST_LOCATE, .answer = attributes, .handle = (void *)pointer);
}

aclError aclrtGetMemInfo(aclrtMemAttr attribute, size_t *free_size, size_t *total_size)
{
    aclError error = ASK(REQUEST_FREE_BYTES, .answer = free_size);
    return error ? error : ASK(REQUEST_TOTAL_BYTES, .answer = total_size);
}

aclError aclrtMemcpy(void *dst, size_t dst_max, const void *src, size_t count, aclrtMemcpyKind kind)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, count, 1, dst_max, count, .kind = kind});
}

aclError aclrtMemcpyAsync(void *dst, size_t dst_max, const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, count, 1, dst_max, count, kind, .is_async = true}, .stream = stream);
}

aclError aclrtMemcpy2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, width, height, dst_pitch, src_pitch, kind, .is_2d = true});
}

aclError aclrtMemcpy2dAsync(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return ASK(REQUEST_COPY,
               .copy = {dst, src, width, height, dst_pitch, src_pitch, kind, .is_2d = true, .is_async = true},
               .stream = stream);
}

aclError aclrtMemset(void *dst, size_t dst_max, int32_t value, size_t count)
{
    return ASK(REQUEST_COPY, .copy = {dst, NULL, count, 1, dst_max, count, .fills = true, .fill_value = value});
}

aclError aclrtMemsetAsync(void *dst, size_t dst_max, int32_t value, size_t count, aclrtStream stream)
{
    return ASK(REQUEST_COPY, .stream = stream,
               .copy = {dst, NULL, count, 1, dst_max, count, .fills = true, .is_async = true, .fill_value = value});
}

// aicsim-lower puts this before the host code's loads and stores, so the usual way out must be short.
void aicsim_host_access(const void *pointer, uint64_t size_bytes, int writes)
{
    const watched_span *watched = aicsim_shim_link.watched;
    if (watched && (uintptr_t)pointer < watched->end && (uintptr_t)pointer + size_bytes > watched->begin) {
        ASK(writes ? REQUEST_HOST_WRITE : REQUEST_HOST_READ, .handle = (void *)pointer, .number = size_bytes);
    }
}

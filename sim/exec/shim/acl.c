// The calls of acl/acl.h.
#include "aicsim/builtins.h"
#include "sim/exec/shim/link.h"

// Hints, priorities and time limits change nothing here. The addresses, not `kind`, say which way a copy goes.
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
    return ASK(REQUEST_RESET_DEVICE, .device = device);
}

aclError aclrtGetDevice(int32_t *device)
{
    return ASK(REQUEST_CONSTANT, .answer = device, .number = 0);
}

aclError aclrtGetDeviceCount(uint32_t *count)
{
    return ASK(REQUEST_CONSTANT, .answer = count, .number = 1);
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value)
{
    return ASK(REQUEST_CORE_COUNT, .answer = value, .device = device, .number = attribute);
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
    return ASK(REQUEST_DESTROY, .handle = stream, .kind = HANDLE_STREAM);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    return ASK(REQUEST_SYNC, .handle = stream, .kind = HANDLE_STREAM);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms)
{
    return ASK(REQUEST_SYNC, .handle = stream, .kind = HANDLE_STREAM);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    return ASK(REQUEST_WAIT, .handle = event, .stream = stream);
}

aclError aclrtCreateEvent(aclrtEvent *event)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT);
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags)
{
    return ASK(REQUEST_CREATE, .answer = event, .kind = HANDLE_EVENT);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return ASK(REQUEST_DESTROY, .handle = event, .kind = HANDLE_EVENT);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return ASK(REQUEST_RECORD, .handle = event, .stream = stream, .number = 1);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    return ASK(REQUEST_RECORD, .handle = event, .stream = stream, .number = 0);
}

// Work is done by the time that it is queued, and a program that sees so has waited for it.
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status)
{
    aclError error = ASK(REQUEST_SYNC, .handle = event, .kind = HANDLE_EVENT);
    return error ? error : ASK(REQUEST_CONSTANT, .answer = status, .number = ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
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
    return ASK(REQUEST_ALLOCATE, .answer = pointer, .number = size, .on_host = true);
}

aclError aclrtFreeHost(void *pointer)
{
    return ASK(REQUEST_FREE, .handle = pointer, .on_host = true);
}

aclError aclrtGetMemInfo(aclrtMemAttr attribute, size_t *free_size, size_t *total_size)
{
    aclError error = ASK(REQUEST_FREE_BYTES, .answer = free_size);
    return error ? error : ASK(REQUEST_TOTAL_BYTES, .answer = total_size);
}

aclError aclrtMemcpy(void *dst, size_t dst_max, const void *src, size_t count, aclrtMemcpyKind kind)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, count, 1, dst_max, count, .is_async = false});
}

aclError aclrtMemcpyAsync(void *dst, size_t dst_max, const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, count, 1, dst_max, count, .is_async = true}, .stream = stream);
}

aclError aclrtMemcpy2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, width, height, dst_pitch, src_pitch, .is_async = false});
}

aclError aclrtMemcpy2dAsync(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return ASK(REQUEST_COPY, .copy = {dst, src, width, height, dst_pitch, src_pitch, .is_async = true},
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

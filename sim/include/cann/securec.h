// The bounds-checked copies that the vendor's host code uses.
#pragma once

#include "exe_graph/runtime/tiling_layout.h"

#include <cerrno>
#include <cstdarg>
#include <cstdio>

using errno_t = int;
#define EOK 0

inline errno_t memmove_s(void *dest, size_t destMax, const void *src, size_t count)
{
    if (!dest || !src) {
        return EINVAL;
    }
    if (destMax == 0 || count > destMax) {
        return ERANGE;
    }
    memmove(dest, src, count);
    return EOK;
}

inline errno_t memcpy_s(void *dest, size_t destMax, const void *src, size_t count)
{
    return memmove_s(dest, destMax, src, count);
}

// Tiling functions fill their buffer this way too, and the struct's type gives the report its fields.
template <class T, class = std::enable_if_t<std::is_class_v<T> && std::is_trivially_copyable_v<T>>>
errno_t memcpy_s(void *dest, size_t destMax, const T *src, size_t count)
{
    if (src && count == sizeof(T)) {
        aicsim::note_tiling_write(dest, destMax, *src);
    }
    return memmove_s(dest, destMax, src, count);
}

inline errno_t memset_s(void *dest, size_t destMax, int value, size_t count)
{
    if (!dest) {
        return EINVAL;
    }
    memset(dest, value, std::min(count, destMax));
    return destMax == 0 || count > destMax ? ERANGE : EOK;
}

inline errno_t strcpy_s(char *dest, size_t destMax, const char *src)
{
    return memmove_s(dest, destMax, src, src ? strlen(src) + 1 : 0);
}

// The length written, or -1 if the text did not fit.
inline int vsnprintf_s(char *dest, size_t destMax, size_t count, const char *format, va_list arguments)
{
    size_t capacity = count < destMax ? count + 1 : destMax;
    int length = vsnprintf(dest, capacity, format, arguments);
    return length >= 0 && static_cast<size_t>(length) < capacity ? length : -1;
}

inline int snprintf_s(char *dest, size_t destMax, size_t count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf_s(dest, destMax, count, format, arguments);
    va_end(arguments);
    return length;
}

#define sprintf_s(dest, destMax, ...) snprintf_s(dest, destMax, (destMax) - 1, __VA_ARGS__)

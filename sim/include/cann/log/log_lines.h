// Where the logging macros write: standard error, from the level in ASCEND_GLOBAL_LOG_LEVEL up, as CANN does.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <type_traits>

namespace aicsim
{

enum LogLevel { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };

// For the message of a function that fails.
inline thread_local char last_logged_error[1024];

// The macros take a name, or a context that has one.
template <class T> std::string log_subject(const T &subject)
{
    if constexpr (std::is_convertible_v<T, const char *>) {
        const char *name = subject;
        return name ? name : "";
    } else if constexpr (std::is_pointer_v<T>) {
        return subject ? subject->GetNodeName() : "";
    } else {
        return subject;
    }
}

inline void log_line(LogLevel level, const char *file, int line, const std::string &subject, const char *format, ...)
{
    static const char *const names[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
    char text[sizeof last_logged_error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (level == LOG_LEVEL_ERROR) {
        memcpy(last_logged_error, text, sizeof text);
    }
    const char *lowest = getenv("ASCEND_GLOBAL_LOG_LEVEL");
    if (level >= (lowest ? strtol(lowest, nullptr, 10) : long{LOG_LEVEL_ERROR})) {
        fprintf(stderr, "[%s] %s:%d: %s: %s\n", names[level], file, line, subject.c_str(), text);
    }
}

} // namespace aicsim

#define AICSIM_LOG(level, subject, ...)                                                                                \
    ::aicsim::log_line(::aicsim::LOG_LEVEL_##level, __FILE_NAME__, __LINE__, ::aicsim::log_subject(subject),           \
                       __VA_ARGS__)

// A plain `if`, since the action may be `break` or `continue`, and some callers write no semicolon.
#define AICSIM_CHECK(failed, report, action)                                                                           \
    if (failed) {                                                                                                      \
        report;                                                                                                        \
        action;                                                                                                        \
    }

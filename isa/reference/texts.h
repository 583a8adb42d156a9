// Lists of texts without repeats, in the order of their arrival.
#pragma once

#include <glib.h>
#include <stdbool.h>

static inline GPtrArray *texts_new(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static inline bool texts_have(const GPtrArray *texts, const char *text)
{
    return g_strv_contains((const char *const *)texts->pdata, text);
}

static inline void texts_add_once(GPtrArray *texts, const char *text)
{
    if (!texts_have(texts, text)) {
        g_ptr_array_add(texts, g_strdup(text));
    }
}

static inline char *texts_join(const GPtrArray *texts, const char *separator)
{
    return g_strjoinv(separator, (char **)texts->pdata);
}

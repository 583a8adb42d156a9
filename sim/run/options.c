#include "sim/run/options.h"

#include <glib.h>

aicsim_options *aicsim_options_create(void)
{
    return g_new0(aicsim_options, 1);
}

void aicsim_options_destroy(aicsim_options *options)
{
    g_free(options);
}

void aicsim_options_set_flags(aicsim_options *options, unsigned flags)
{
    options->flags = flags;
}

void aicsim_options_set_jobs(aicsim_options *options, int threads)
{
    options->threads = threads;
}

void aicsim_options_set_timeout(aicsim_options *options, double seconds)
{
    options->timeout_s = seconds;
}

bool aicsim_options_set_explain(aicsim_options *options, const char *element)
{
    return g_strlcpy(options->explain, element, sizeof options->explain) < sizeof options->explain;
}

bool aicsim_options_set_dump(aicsim_options *options, const char *place)
{
    return g_strlcpy(options->dump, place, sizeof options->dump) < sizeof options->dump;
}

void aicsim_options_watch_integers(aicsim_options *options, bool watches)
{
    options->watches_integers = watches;
}

void aicsim_options_on_print(aicsim_options *options, void (*print)(void *context, const char *text), void *context)
{
    options->print = print;
    options->print_context = context;
}

void aicsim_options_on_progress(aicsim_options *options, aicsim_progress *progress, void *context)
{
    options->progress = progress;
    options->progress_context = context;
}

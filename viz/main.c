// aicsim-view, which `aicsim view` runs. It is a program of its own so that aicsim needs no SDL.
#include "sim/base/error.h"
#include "sim/cli/commands.h"
#include "viz/draw/paint.h"
#include "viz/start.h"
#include "viz/views/layout.h"
#include "viz/window.h"

#include <SDL_image.h>
#include <gio/gio.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

static bool may_replace(const char *path, char **error)
{
    g_autofree char *bytes = NULL;
    gsize size_bytes = 0;
    bool has_file = g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size_bytes, NULL);
    return !has_file || size_bytes == 0 || g_str_has_prefix(bytes, "\x89PNG") ||
           fail(error, "%s is there already, and is no picture; move it, or choose another file", path);
}

// Encoded in memory first, so that a failure is noticed and leaves an older picture whole.
static bool save_png(SDL_Surface *picture, const char *path, char **error)
{
    size_t most_bytes = (size_t)picture->pitch * picture->h * 9 / 8 + 4096;
    g_autofree char *bytes = g_malloc(most_bytes);
    SDL_Surface *opaque = SDL_ConvertSurfaceFormat(picture, SDL_PIXELFORMAT_RGB24, 0);
    SDL_RWops *stream = SDL_RWFromMem(bytes, (int)most_bytes);
    bool encoded = opaque && IMG_SavePNG_RW(opaque, stream, false) == 0;
    g_autoptr(GError) problem = NULL;
    g_autoptr(GFile) file = g_file_new_for_path(path);
    bool saved =
        encoded && g_file_replace_contents(file, bytes, SDL_RWtell(stream), NULL, false, 0, NULL, NULL, &problem);
    if (!saved) {
        fail(error, "cannot write %s: %s", path, encoded ? problem->message : SDL_GetError());
    }
    SDL_RWclose(stream);
    SDL_FreeSurface(opaque);
    return saved;
}

static bool save_screenshot(viewer *view, const view_options *options, char **error)
{
    float scale = options->scale > 0 ? (float)options->scale : 1;
    font_set *fonts = may_replace(options->screenshot, error) ? fonts_open(scale, error) : NULL;
    if (!fonts) {
        return false;
    }
    viewer_layout(view, fonts, (float)options->width, (float)options->height);
    SDL_Surface *picture =
        paint_surface((int)lroundf((float)options->width * scale), (int)lroundf((float)options->height * scale));
    bool saved = false;
    if (picture) {
        paint_scene(&view->frame, picture);
        saved = save_png(picture, options->screenshot, error);
    } else {
        fail(error, "cannot make a picture of that size: %s", SDL_GetError());
    }
    SDL_FreeSurface(picture);
    fonts_close(fonts);
    return saved;
}

static bool show(const view_options *options, char **error)
{
    g_autoptr(viewer) view = viewer_start(options, error);
    if (!view) {
        return false;
    }
    return options->screenshot ? save_screenshot(view, options, error) : window_show(view, options, error);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_auto(view_options) options = {0};
    g_autofree char *error = NULL;
    if (!view_options_parse(argc, argv, &options, &error) || !show(&options, &error)) {
        fprintf(stderr, "aicsim: %s\n", error);
        return EXIT_BAD_INPUT;
    }
    return EXIT_OK;
}

// The window: it turns SDL's events into the viewer's, and sleeps between them.
#include "viz/window.h"

#include "sim/base/error.h"
#include "viz/draw/paint.h"
#include "viz/views/layout.h"

#include <SDL.h>
#include <X11/Xlib.h>
#include <math.h>

enum {
    FRAME_MS = 16,
    POLL_MS = 500,
    SIMULATION_POLL_MS = 50,
    HOLD_DELAY_MS = 160,
    LEAST_WIDTH = 640,
    LEAST_HEIGHT = 400
};

typedef struct {
    viewer *view;
    SDL_Window *window;
    font_set *fonts;
    float asked_scale;     // or 0
    float density;         // SDL's units to a point, unless a scale was asked for
    float points_per_unit; // of SDL's coordinates
    SDL_Keycode held_key;  // one that moves the view, or 0
    uint32_t held_since_ms;
    bool closed;
} window;

static bool is_on_x11(void)
{
    return g_str_equal(SDL_GetCurrentVideoDriver(), "x11");
}

// Wayland scales a window itself. An X11 desktop leaves that to the program, and states its wish in Xft.dpi.
static float desktop_density(void)
{
    Display *display = is_on_x11() ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        return 1;
    }
    const char *dots_per_inch = XGetDefault(display, "Xft", "dpi");
    float density = dots_per_inch ? (float)g_ascii_strtod(dots_per_inch, NULL) / 96 : 1;
    XCloseDisplay(display);
    return fminf(fmaxf(density, 1), 4);
}

static bool draw(window *shown, char **error)
{
    SDL_Surface *screen = SDL_GetWindowSurface(shown->window);
    if (!screen) {
        return fail(error, "cannot draw in the window: %s", SDL_GetError());
    }
    int width_units = 0;
    SDL_GetWindowSize(shown->window, &width_units, NULL);
    float pixels_per_unit = (float)screen->w / (float)width_units;
    float scale = shown->asked_scale > 0 ? shown->asked_scale : roundf(pixels_per_unit * shown->density * 20) / 20;
    shown->points_per_unit = pixels_per_unit / scale;
    if (!shown->fonts || fonts_scale(shown->fonts) != scale) {
        fonts_close(shown->fonts);
        if (!(shown->fonts = fonts_open(scale, error))) {
            return false;
        }
    }
    viewer_layout(shown->view, shown->fonts, (float)screen->w / scale, (float)screen->h / scale);
    if (screen->format->format == PAINT_FORMAT) {
        paint_scene(&shown->view->frame, screen);
    } else {
        SDL_Surface *picture = paint_surface(screen->w, screen->h);
        paint_scene(&shown->view->frame, picture);
        SDL_BlitSurface(picture, NULL, screen, NULL);
        SDL_FreeSurface(picture);
    }
    SDL_UpdateWindowSurface(shown->window);
    label title = viewer_title(shown->view);
    if (!g_str_equal(title.text, SDL_GetWindowTitle(shown->window))) {
        SDL_SetWindowTitle(shown->window, title.text);
    }
    return true;
}

static unsigned modifiers_of(unsigned state)
{
    unsigned modifiers = state & KMOD_SHIFT ? WITH_SHIFT : 0;
    modifiers |= state & (KMOD_CTRL | KMOD_GUI) ? WITH_CONTROL : 0;
    modifiers |= state & KMOD_LALT ? WITH_ALT : 0;
    return modifiers;
}

// Punctuation is taken from the text that is typed, since where it lies depends on the keyboard's layout.
static bool is_punctuation(SDL_Keycode key)
{
    return key < 128 && g_ascii_ispunct(key);
}

static void take_key(window *shown, const SDL_KeyboardEvent *event)
{
    SDL_Keycode key = event->keysym.sym;
    unsigned modifiers = modifiers_of(event->keysym.mod);
    if (key == SDLK_q && modifiers & WITH_CONTROL) {
        shown->closed = true;
    } else if (!is_punctuation(key) && !(event->repeat && key == shown->held_key)) {
        shown->held_key = viewer_key_moves(shown->view, key) ? key : 0;
        shown->held_since_ms = SDL_GetTicks();
        viewer_key(shown->view, key, modifiers);
    }
}

static void move_pointer(window *shown, int x, int y)
{
    viewer_move(shown->view, (point){(float)x * shown->points_per_unit, (float)y * shown->points_per_unit});
}

static void take_button(window *shown, const SDL_MouseButtonEvent *event)
{
    move_pointer(shown, event->x, event->y);
    if (event->button != SDL_BUTTON_LEFT && event->button != SDL_BUTTON_MIDDLE) {
        return;
    }
    if (event->state == SDL_PRESSED) {
        viewer_press(shown->view, event->button == SDL_BUTTON_MIDDLE ? WITH_SHIFT : modifiers_of(SDL_GetModState()));
    } else {
        viewer_release(shown->view);
    }
}

static void take_event(window *shown, const SDL_Event *event)
{
    viewer *view = shown->view;
    switch (event->type) {
    case SDL_QUIT:
        shown->closed = true;
        break;
    case SDL_KEYDOWN:
        take_key(shown, &event->key);
        break;
    case SDL_KEYUP:
        if (event->key.keysym.sym == shown->held_key) {
            shown->held_key = 0;
        }
        break;
    case SDL_TEXTINPUT:
        if (view->typing) {
            viewer_type(view, event->text.text);
        } else if (is_punctuation((unsigned char)event->text.text[0])) {
            viewer_key(view, event->text.text[0], 0);
        }
        break;
    case SDL_MOUSEMOTION:
        move_pointer(shown, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_button(shown, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        viewer_wheel(view, (point){event->wheel.preciseX, event->wheel.preciseY}, modifiers_of(SDL_GetModState()));
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !view->dragging.held) {
            viewer_move(view, (point){-1, -1});
        }
        break;
    default:
        break;
    }
}

// A click acts on the last layout, so whatever may have changed that is drawn before the next event is taken.
static bool take_events(window *shown, int wait_ms)
{
    SDL_Event event;
    bool any = SDL_WaitEventTimeout(&event, wait_ms);
    for (bool more = any; more; more = event.type != SDL_MOUSEBUTTONUP && SDL_PollEvent(&event)) {
        take_event(shown, &event);
    }
    return any;
}

static bool run_until_closed(window *shown, char **error)
{
    viewer *view = shown->view;
    bool changed = true;
    bool moving = false;
    uint32_t drawn_ms = 0;
    uint32_t polled_ms = 0;
    while (!shown->closed) {
        uint32_t now_ms = SDL_GetTicks();
        uint32_t poll_ms = view->sweep.job ? SIMULATION_POLL_MS : POLL_MS;
        if (now_ms - polled_ms >= poll_ms) {
            changed |= viewer_poll(view);
            polled_ms = now_ms;
        }
        if (changed || moving) {
            double seconds = (moving ? now_ms - drawn_ms : FRAME_MS) / 1000.0;
            if (shown->held_key && now_ms - shown->held_since_ms > HOLD_DELAY_MS) {
                viewer_hold_key(view, shown->held_key, fmin(seconds, 0.1));
            }
            moving = viewer_glide(view, seconds) || shown->held_key;
            drawn_ms = now_ms;
            if (!draw(shown, error)) {
                return false;
            }
        }
        int until_frame_ms = FRAME_MS - (int)(SDL_GetTicks() - drawn_ms);
        changed = take_events(shown, moving ? MAX(until_frame_ms, 0) : (int)poll_ms);
    }
    return true;
}

static bool start_video(void)
{
    bool has_wayland = g_getenv("WAYLAND_DISPLAY");
    // Left to itself, SDL would settle for a driver that shows nothing.
    g_setenv("SDL_VIDEODRIVER", has_wayland ? "wayland,x11" : "x11", false);
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    // The picture is ready in memory. OpenGL would only add to the start-up, and often fails over SSH.
    if (is_on_x11()) {
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return true;
}

static bool create_window(window *shown, const view_options *options)
{
    shown->density = shown->asked_scale > 0 && is_on_x11() ? shown->asked_scale : desktop_density();
    SDL_Rect room = {0, 0, G_MAXINT, G_MAXINT};
    SDL_GetDisplayUsableBounds(0, &room);
    shown->window = SDL_CreateWindow("aicsim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                     MIN((int)((float)options->width * shown->density), room.w),
                                     MIN((int)((float)options->height * shown->density), room.h),
                                     SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (shown->window) {
        SDL_SetWindowMinimumSize(shown->window, LEAST_WIDTH, LEAST_HEIGHT);
    }
    return shown->window != NULL;
}

bool window_show(viewer *view, const view_options *options, char **error)
{
    window shown = {.view = view, .asked_scale = (float)options->scale};
    bool sound = false;
    if (!start_video()) {
        g_autofree char *trace = g_build_filename(view->paths[0], "trace.json", NULL);
        fail(error,
             "there is no display to open a window on. Draw a picture with --screenshot FILE.png, or "
             "open %s at https://ui.perfetto.dev",
             view->sweep.stored ? "a run's trace.json" : trace);
    } else if (!create_window(&shown, options)) {
        fail(error, "cannot open a window: %s", SDL_GetError());
    } else {
        sound = run_until_closed(&shown, error);
        fonts_close(shown.fonts);
    }
    // The window goes with the process. SDL wakes itself through a second X connection, and if the window is destroyed
    // ahead of such a message, Xlib ends the program with an error.
    return sound;
}

// The real window, on an X server of the test's own, driven by xdotool. Its title says what is selected.
#include "tests/viz/stage.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <criterion/criterion.h>
#include <gio/gio.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

enum { PATIENCE_SECONDS = 30, DENSITY = 2 };

// A failed assertion ends the test at once, and must not leave these running.
static void end_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *start(GSubprocessFlags flags, const char *const *words)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    g_autoptr(GError) error = NULL;
    GSubprocess *child = g_subprocess_launcher_spawnv(launcher, words, &error);
    cr_assert_not_null(child, "%s", error ? error->message : "");
    return child;
}

// It picks a free display, and prints its number when it is ready.
static GSubprocess *start_display(void)
{
    GSubprocess *server = start(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                WORDS("Xvfb", "-displayfd", "1", "-screen", "0", "2600x1700x24", "-nolisten", "tcp",
                                      "-noreset", "-extension", "GLX"));
    g_autoptr(GDataInputStream) output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_autofree char *number = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    cr_assert_not_null(number, "Xvfb did not start");
    g_setenv("DISPLAY", format_label(":%s", number).text, true);
    g_unsetenv("WAYLAND_DISPLAY");
    g_unsetenv("SDL_VIDEODRIVER");
    // Or SDL would look for the desktop's input method.
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    g_setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    g_unsetenv("XMODIFIERS");
    return server;
}

// As a HiDPI desktop does.
static void ask_for_density(void)
{
    Display *display = XOpenDisplay(NULL);
    cr_assert_not_null(display);
    label setting = format_label("Xft.dpi: %d\n", 96 * DENSITY);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                    (const unsigned char *)setting.text, (int)strlen(setting.text));
    XCloseDisplay(display);
}

static char *xdotool(const char *line)
{
    g_autofree char *script = g_strdup_printf("timeout %d xdotool %s", PATIENCE_SECONDS, line);
    g_auto(GStrv) words = g_strsplit(script, " ", -1);
    g_autoptr(command_output) output = run_program(NULL, (const char *const *)words);
    cr_assert_eq(output->status, 0, "xdotool %s: %s", line, output->err);
    return g_strdup(g_strstrip(output->out));
}

// `again`, if there is one, is done before each look.
static void await_title(const char *window, const char *again, const char *part)
{
    gint64 deadline_us = g_get_monotonic_time() + (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC;
    for (;; g_usleep(20000)) {
        g_autofree char *title = xdotool(format_label("%s%sgetwindowname %s", again, *again ? " " : "", window).text);
        if (strstr(title, part)) {
            return;
        }
        cr_assert_lt(g_get_monotonic_time(), deadline_us, "the title is \"%s\", not \"%s\"", title, part);
    }
}

static void keys_give(const char *window, const char *keys, const char *part)
{
    g_free(xdotool(format_label("key %s", keys).text));
    await_title(window, "", part);
}

// A click may land while the view still glides, so it is repeated.
static void click_gives(const char *window, point at, const char *part)
{
    await_title(window,
                format_label("mousemove --window %s %.0f %.0f click 1", window, at.x * DENSITY, at.y * DENSITY).text,
                part);
}

// Each time that it wakes, it goes back to sleep.
static long times_asleep(GSubprocess *child)
{
    g_autofree char *status = read_file(format_label("/proc/%s", g_subprocess_get_identifier(child)).text, "status");
    const char *key = "\nvoluntary_ctxt_switches:";
    return strtol(strstr(status, key) + strlen(key), NULL, 10);
}

Test(window, keys_and_clicks_select_in_the_real_window)
{
    g_autofree char *folder = write_chain_run(8192);
    // The same layout with no window tells where things are.
    g_auto(stage) twin = stage_open(folder, NULL);
    g_autoptr(GSubprocess) server = start_display();
    ask_for_density();
    const char *aicsim = BUILD_ROOT "/aicsim";
    g_autoptr(GSubprocess) program = start(0, WORDS(aicsim, "view", folder, "--size", "1280x800"));
    g_autofree char *window =
        xdotool(format_label("search --sync --onlyvisible --pid %s", g_subprocess_get_identifier(program)).text);
    g_free(xdotool(format_label("windowfocus --sync %s", window).text));

    click_gives(window, where_is(&twin, "waits for V flag 1"), "MTE3 gap before");
    keys_give(window, "bracketleft", "V asc_mul_scalar");
    keys_give(window, "bracketleft", "MTE2 asc_copy_gm2ub_align");
    keys_give(window, "Escape", "chain - aicsim");
    keys_give(window, "slash u b 2 g m Return", "MTE3 asc_copy_ub2gm_align");
    // The help page takes the first Esc.
    keys_give(window, "question Escape bracketleft", "V asc_mul_scalar");

    // Shrunk, the window has the load where the large one had nothing but a gap.
    point large = middle_of(&twin, event_named(&twin, 0, "asc_copy_gm2ub_align"));
    twin.width = 700;
    twin.height = 500;
    settle(&twin);
    point small = middle_of(&twin, event_named(&twin, 0, "asc_copy_gm2ub_align"));
    cr_assert_lt(small.x, large.x - 200);
    g_free(xdotool(format_label("windowsize --sync %s %d %d", window, 700 * DENSITY, 500 * DENSITY).text));
    keys_give(window, "Escape 0", "chain - aicsim");
    click_gives(window, small, "MTE2 asc_copy_gm2ub_align");

    g_usleep(G_USEC_PER_SEC);
    long before = times_asleep(program);
    g_usleep(G_USEC_PER_SEC);
    cr_assert_lt(times_asleep(program) - before, 10, "it wakes only to look at its files");

    g_autofree char *other = write_handoff_run();
    g_autoptr(command_output) copied = run_program(NULL, WORDS("cp", "-rT", other, folder));
    await_title(window, "", "handoff - aicsim");

    g_free(xdotool("key ctrl+q"));
    cr_assert(g_subprocess_wait_check(program, NULL, NULL));
    g_subprocess_send_signal(server, SIGTERM);
    g_subprocess_wait(server, NULL, NULL);
}

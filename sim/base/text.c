#include "sim/base/text.h"

#include "sim/base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MAX_TEXT_BYTES = 256 << 20 };

static const char *past_mark(const char *text)
{
    return text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

static bool read_text(const char *path, char **text, char **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return fail(error, "%s", g_strerror(errno));
    }
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
        return fail(error, "expected a file, not a %s", S_ISDIR(status.st_mode) ? "folder" : "device");
    }
    if (status.st_size > MAX_TEXT_BYTES) {
        return fail(error, "a text file may hold at most %d MiB", MAX_TEXT_BYTES >> 20);
    }

    g_autofree char *bytes = NULL;
    gsize size_bytes;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &bytes, &size_bytes, &cause)) {
        return fail(error, "%s", cause->message);
    }
    if (strlen(bytes) != size_bytes) {
        return fail(error, "expected UTF-8 text, but this is binary or UTF-16");
    }
    *text = g_strdup(past_mark(bytes));
    return true;
}

char *text_read_file(const char *path, char **error)
{
    char *text = NULL;
    if (!read_text(path, &text, error)) {
        fail_within(error, "%s: ", path);
    }
    return text;
}

GStrv text_read_lines(const char *path)
{
    g_autofree char *bytes = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, NULL, NULL)) {
        return g_new0(char *, 1);
    }
    g_autofree char *valid = g_utf8_make_valid(past_mark(bytes), -1);
    if (g_str_has_suffix(valid, "\n")) {
        valid[strlen(valid) - 1] = '\0';
    }
    GStrv lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_strchomp(*line);
    }
    return lines;
}

char *text_shell_line(char *const *words)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=./,:@%";
    GString *line = g_string_new(NULL);
    for (char *const *word = words; *word; word++) {
        g_autofree char *quoted = **word && !(*word)[strspn(*word, plain)] ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word > words ? " " : "", quoted);
    }
    return g_string_free(line, false);
}

void text_add_option(GStrvBuilder *words, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(words, option, value, NULL);
}

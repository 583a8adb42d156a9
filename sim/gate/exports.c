// A gate's rows for a terminal, as JSON and as JUnit XML.
#include "sim/base/c_locale.h"
#include "sim/base/json.h"
#include "sim/base/page.h"
#include "sim/gate/gate.h"

#include <math.h>

enum { GATE_FORMAT = 1 };

static const struct {
    const char *name, *heading, *junit_element;
    page_style style;
} outcomes[] = {
    [AICSIM_PASSED] = {"passed", "PASSED", NULL, GREEN},
    [AICSIM_FAILED] = {"failed", "FAILED", "failure", RED},
    [AICSIM_UNJUDGED] = {"error", "ERROR", "error", YELLOW},
};

static void put_lines(page *out, const char *text, int indent)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        page_put(out, PLAIN, "%*s%s", **line ? indent : 0, "", *line);
        page_put(out, PLAIN, "\n");
    }
}

static void put_row(page *out, const gate_row *row)
{
    page_put(out, outcomes[row->outcome].style, "%-*s", HEADING_COLUMNS, outcomes[row->outcome].heading);
    page_put(out, BOLD, "%s", row->name);
    if (row->outcome == AICSIM_PASSED) {
        page_put(out, PLAIN, ": %s", row->message);
        page_put(out, PLAIN, "\n");
        return;
    }
    page_put(out, PLAIN, "\n");
    if (row->summary || strchr(row->message, '\n')) {
        put_lines(out, row->summary ? row->summary : row->message, HEADING_COLUMNS);
    } else {
        page_pad(out, HEADING_COLUMNS);
        page_put_wrapped(out, PLAIN, "%s", row->message);
    }
}

char *aicsim_gate_summary(const aicsim_gate *gate, int columns, bool colour)
{
    page out = page_begin(columns, colour);
    for (size_t i = 0; i < gate->row_count; i++) {
        put_row(&out, &gate->rows[i]);
    }
    page_put(&out, PLAIN, "\n");
    page_put_wrapped(&out, outcomes[aicsim_gate_outcome(gate)].style, "%zu passed, %zu failed, %zu not judged, on %s",
                     gate_count(gate, AICSIM_PASSED), gate_count(gate, AICSIM_FAILED),
                     gate_count(gate, AICSIM_UNJUDGED), gate->chip);
    return g_string_free(out.text, false);
}

char *aicsim_gate_json(const aicsim_gate *gate)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", GATE_FORMAT);
    cJSON_AddStringToObject(root, "status", outcomes[aicsim_gate_outcome(gate)].name);
    cJSON_AddStringToObject(root, "chip", gate->chip);
    cJSON *cases = cJSON_AddArrayToObject(root, "cases");
    for (const gate_row *row = gate->rows; row < gate->rows + gate->row_count; row++) {
        cJSON *object = json_append_object(cases);
        cJSON_AddStringToObject(object, "name", row->name);
        cJSON_AddStringToObject(object, "status", outcomes[row->outcome].name);
        if (row->kind) {
            cJSON_AddStringToObject(object, "kind", row->kind);
        }
        cJSON_AddStringToObject(object, "message", row->message);
        if (!isnan(row->task_us)) {
            cJSON_AddNumberToObject(object, "task_us", row->task_us);
        }
    }
    return json_valid_text(root);
}

// XML has no way at all to write most control characters.
static char *xml_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) forbidden = g_regex_new("[\\x01-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{FFFE}\\x{FFFF}]", 0, 0, NULL);
    g_autofree char *allowed = g_regex_replace_literal(forbidden, valid, -1, 0, "\uFFFD", 0, NULL);
    return g_markup_escape_text(allowed, -1);
}

static void add_test_case(GString *xml, const gate_row *row, const char *chip)
{
    g_autofree char *name = xml_text(row->name);
    g_autofree char *message = xml_text(row->message);
    g_autofree char *details = xml_text(row->summary ? row->summary : row->message);
    g_string_append_printf(xml, "    <testcase classname=\"aicsim.%s\" name=\"%s\" time=\"%.3f\">\n", chip, name,
                           row->host_s);
    const char *element = outcomes[row->outcome].junit_element;
    if (element) {
        g_string_append_printf(xml, "      <%s type=\"%s\" message=\"%.*s\">%s</%s>\n", element, row->kind,
                               (int)strcspn(message, "\n"), message, details, element);
    } else {
        g_string_append_printf(xml, "      <system-out>%s</system-out>\n", details);
    }
    g_string_append(xml, "    </testcase>\n");
}

char *aicsim_gate_junit(const aicsim_gate *gate)
{
    USE_C_LOCALE;
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(xml, "  <testsuite name=\"aicsim\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                           gate->row_count, gate_count(gate, AICSIM_FAILED), gate_count(gate, AICSIM_UNJUDGED));
    g_autofree char *chip = xml_text(gate->chip);
    for (size_t i = 0; i < gate->row_count; i++) {
        add_test_case(xml, &gate->rows[i], chip);
    }
    return g_string_free(g_string_append(xml, "  </testsuite>\n</testsuites>\n"), false);
}

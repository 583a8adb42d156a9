#include "sim/diagnostics/findings.h"

#include "sim/diagnostics/dialect.h"

#include <string.h>

static const char *const kind_names[FINDING_KIND_COUNT] = {
    [FINDING_RACE] = "race",
    [FINDING_DEADLOCK] = "deadlock",
    [FINDING_FLAG] = "flag",
    [FINDING_BOUNDS] = "bounds",
    [FINDING_CAPACITY] = "capacity",
    [FINDING_ALIGNMENT] = "alignment",
    [FINDING_RANGE] = "range",
    [FINDING_UNINITIALIZED] = "uninitialized",
    [FINDING_STATE] = "state",
    [FINDING_COHERENCE] = "coherence",
    [FINDING_UNSUPPORTED] = "unsupported",
    [FINDING_CRASH] = "crash",
    [FINDING_TIMEOUT] = "timeout",
    [FINDING_TILING] = "tiling",
    [FINDING_QUEUE] = "queue",
    [FINDING_NAN] = "nan",
    [FINDING_NEEDLESS_SYNC] = "needless-sync",
};

// Findings with equal identities fold.
typedef struct {
    finding_kind kind;
    const char *rule;
    const char *message; // "" if there is a source line to go by
    uint32_t sites[2];   // canonical
} identity;

typedef struct {
    identity identity;
    finding finding;
    finding_location locations[];
} entry;

struct finding_list {
    site_table *sites;
    GPtrArray *entries;
    GHashTable *by_identity;
    GStringChunk *strings;
};

static guint hash_identity(gconstpointer pointer)
{
    const identity *key = pointer;
    return ((key->sites[0] * 8191 + key->sites[1]) * 31 + key->kind) ^ g_str_hash(key->message);
}

static gboolean same_identity(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const identity *left = left_pointer;
    const identity *right = right_pointer;
    return left->kind == right->kind && left->sites[0] == right->sites[0] && left->sites[1] == right->sites[1] &&
           g_strcmp0(left->rule, right->rule) == 0 && g_str_equal(left->message, right->message);
}

finding_list *findings_create(site_table *sites)
{
    finding_list *findings = g_new(finding_list, 1);
    *findings = (finding_list){.sites = sites,
                               .entries = g_ptr_array_new_with_free_func(g_free),
                               .by_identity = g_hash_table_new(hash_identity, same_identity),
                               .strings = g_string_chunk_new(1024)};
    return findings;
}

void findings_destroy(finding_list *findings)
{
    if (findings == NULL) {
        return;
    }
    g_hash_table_unref(findings->by_identity);
    g_ptr_array_unref(findings->entries);
    g_string_chunk_free(findings->strings);
    g_free(findings);
}

static identity identify(const finding_list *findings, finding_kind kind, const char *rule, uint32_t first_site,
                         uint32_t second_site)
{
    identity key = {.kind = kind, .rule = rule, .message = "", .sites = {first_site, second_site}};
    for (int i = 0; i < 2; i++) {
        if (key.sites[i] != SITE_NONE) {
            key.sites[i] = sites_canonical(findings->sites, key.sites[i]);
        }
    }
    return key;
}

static const char *keep(finding_list *findings, const char *text)
{
    return text == NULL ? NULL : g_string_chunk_insert_const(findings->strings, text);
}

static const char *keep_advice(finding_list *findings, const finding *found, const char *text)
{
    dialect spoken = DIALECT_C_API;
    for (int i = 0; i < found->location_count; i++) {
        uint32_t site = found->locations[i].site;
        spoken = MAX(spoken, site == SITE_NONE ? DIALECT_C_API : dialect_at(findings->sites, site));
    }
    g_autofree char *translated = dialect_translate(spoken, text);
    return keep(findings, translated);
}

static entry *copy_entry(finding_list *findings, const finding *found, identity key)
{
    entry *copy = g_malloc(sizeof(entry) + found->location_count * sizeof(finding_location));
    copy->identity = key;
    copy->identity.message = keep(findings, key.message);
    copy->finding = *found;
    copy->finding.rule = copy->identity.rule = keep(findings, found->rule);
    // A message that names a call of the C API as a party to the fault must keep that name.
    bool names_c_call = found->location_count > 1 || g_str_has_prefix(found->message, "asc_");
    copy->finding.message =
        names_c_call ? keep(findings, found->message) : keep_advice(findings, found, found->message);
    copy->finding.fix = keep_advice(findings, found, found->fix);
    copy->finding.count = MAX(found->count, 1);
    copy->finding.locations = copy->locations;
    for (int i = 0; i < found->location_count; i++) {
        copy->locations[i] = found->locations[i];
        copy->locations[i].what = keep(findings, found->locations[i].what);
        copy->locations[i].buffer = keep(findings, found->locations[i].buffer);
    }
    return copy;
}

static uint32_t site_of(const finding *found, int position)
{
    return position < found->location_count ? found->locations[position].site : SITE_NONE;
}

void findings_add(finding_list *findings, const finding *found)
{
    identity key = identify(findings, found->kind, found->rule, site_of(found, 0), site_of(found, 1));
    if (key.sites[0] == SITE_NONE && key.sites[1] == SITE_NONE) {
        key.message = found->message;
    }
    entry *earlier = g_hash_table_lookup(findings->by_identity, &key);
    // A graver finding must not hide behind a milder one's wording.
    if (earlier != NULL && found->severity <= earlier->finding.severity) {
        earlier->finding.count += MAX(found->count, 1);
        earlier->finding.ends_run |= found->ends_run;
        return;
    }
    entry *added = copy_entry(findings, found, key);
    g_ptr_array_add(findings->entries, added);
    g_hash_table_replace(findings->by_identity, &added->identity, added);
}

bool findings_repeat(finding_list *findings, finding_kind kind, const char *rule, uint32_t first_site,
                     uint32_t second_site)
{
    identity key = identify(findings, kind, rule, first_site, second_site);
    entry *earlier = g_hash_table_lookup(findings->by_identity, &key);
    if (earlier != NULL) {
        earlier->finding.count++;
    }
    return earlier != NULL;
}

// "add.c" names "kernels/add.c" but not "madd.c".
static bool path_ends_with(const char *path, const char *ending)
{
    if (path == NULL || !g_str_has_suffix(path, ending)) {
        return false;
    }
    size_t start = strlen(path) - strlen(ending);
    return start == 0 || ending[0] == '/' || path[start - 1] == '/';
}

static bool is_at(const finding_list *findings, const finding *found, const char *file, int line)
{
    for (int i = 0; i < found->location_count; i++) {
        if (found->locations[i].site == SITE_NONE) {
            continue;
        }
        int frame_count = 0;
        const source_frame *frames = sites_frames(findings->sites, found->locations[i].site, &frame_count);
        for (int depth = 0; depth < frame_count; depth++) {
            const source_frame *frame = &frames[depth];
            if ((line == 0 || frame->line == line) &&
                (file == NULL || path_ends_with(frame->path, file) || path_ends_with(frame->file, file))) {
                return true;
            }
        }
    }
    return file == NULL && line == 0;
}

int findings_silence(finding_list *findings, finding_kind kind, const char *file, int line)
{
    int dropped = 0;
    for (guint i = findings->entries->len; i-- > 0;) {
        entry *candidate = findings->entries->pdata[i];
        if (candidate->finding.kind != kind || candidate->finding.ends_run ||
            !is_at(findings, &candidate->finding, file, line)) {
            continue;
        }
        if (g_hash_table_lookup(findings->by_identity, &candidate->identity) == candidate) {
            g_hash_table_remove(findings->by_identity, &candidate->identity);
        }
        g_ptr_array_remove_index(findings->entries, i);
        dropped++;
    }
    return dropped;
}

static int gravest_first(gconstpointer left, gconstpointer right)
{
    return (int)(*(entry *const *)right)->finding.severity - (int)(*(entry *const *)left)->finding.severity;
}

void findings_sort(finding_list *findings)
{
    g_ptr_array_sort(findings->entries, gravest_first); // GLib's sort is stable
}

int findings_count(const finding_list *findings)
{
    return (int)findings->entries->len;
}

int findings_count_of(const finding_list *findings, finding_severity severity)
{
    int count = 0;
    for (int i = 0; i < findings_count(findings); i++) {
        if (findings_at(findings, i)->severity == severity) {
            count++;
        }
    }
    return count;
}

const finding *findings_at(const finding_list *findings, int position)
{
    return &((const entry *)findings->entries->pdata[position])->finding;
}

const char *finding_kind_name(finding_kind kind)
{
    return kind_names[kind];
}

const char *finding_severity_name(finding_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

bool finding_kind_from_name(const char *name, finding_kind *kind)
{
    for (int candidate = 0; candidate < FINDING_KIND_COUNT; candidate++) {
        if (g_str_equal(name, kind_names[candidate])) {
            *kind = (finding_kind)candidate;
            return true;
        }
    }
    return false;
}

#include "sim/case/registry.h"

#include "sim/base/error.h"
#include "sim/base/names.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>

typedef struct {
    aicsim_tiling_function *tiling;
    aicsim_tiling_parse_function *parse;
} registration;

struct aicsim_registry {
    GHashTable *registrations; // by operator type
    GPtrArray *libraries;
};

static void close_library(void *library)
{
    dlclose(library);
}

aicsim_registry *aicsim_registry_create(void)
{
    aicsim_registry *registry = g_new(aicsim_registry, 1);
    registry->registrations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    registry->libraries = g_ptr_array_new_with_free_func(close_library);
    return registry;
}

void aicsim_registry_destroy(aicsim_registry *registry)
{
    if (!registry) {
        return;
    }
    g_hash_table_unref(registry->registrations);
    g_ptr_array_unref(registry->libraries);
    g_free(registry);
}

void aicsim_registry_add(aicsim_registry *registry, const char *op_type, aicsim_tiling_function *tiling,
                         aicsim_tiling_parse_function *parse)
{
    registration functions = {tiling, parse};
    g_hash_table_insert(registry->registrations, g_strdup(op_type ? op_type : ""),
                        g_memdup2(&functions, sizeof functions));
}

void *tiling_library_open(const char *path, char **error)
{
    if (!path || !*path) {
        fail(error, "the path of the tiling library is empty");
        return NULL;
    }
    // Given a bare name, dlopen would search the system's libraries.
    g_autofree char *resolved = realpath(path, NULL);
    void *library = resolved ? dlopen(resolved, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library) {
        fail(error, "%s: cannot load the tiling library: %s", path, resolved ? dlerror() : g_strerror(errno));
    }
    return library;
}

bool tiling_library_register(void *library, aicsim_registry *registry)
{
    void (*register_tilings)(aicsim_registry *) =
        (void (*)(aicsim_registry *))dlsym(library, "aicsim_register_tilings");
    if (register_tilings) {
        register_tilings(registry);
    }
    return register_tilings != NULL;
}

bool aicsim_registry_load(aicsim_registry *registry, const char *path, char **error)
{
    void *library = tiling_library_open(path, error);
    if (!library) {
        return false;
    }
    if (!tiling_library_register(library, registry)) {
        dlclose(library);
        return fail(error, "%s: the library does not define aicsim_register_tilings", path);
    }
    g_ptr_array_add(registry->libraries, library);
    return true;
}

static const registration *find(const aicsim_registry *registry, const char *op_type, char **error)
{
    if (!registry || !op_type) {
        fail(error, "a look-up needs a registry and an operator type");
        return NULL;
    }
    const registration *found = g_hash_table_lookup(registry->registrations, op_type);
    if (!found) {
        g_autofree void *known = g_hash_table_get_keys_as_array(registry->registrations, NULL);
        fail_unknown_name(error, "operator", op_type, known);
    }
    return found;
}

aicsim_tiling_function *aicsim_registry_find(const aicsim_registry *registry, const char *op_type, char **error)
{
    const registration *found = find(registry, op_type, error);
    if (found && !found->tiling) {
        fail(error, "the operator \"%s\" has no tiling function", op_type);
    }
    return found ? found->tiling : NULL;
}

aicsim_tiling_parse_function *aicsim_registry_find_parse(const aicsim_registry *registry, const char *op_type,
                                                         char **error)
{
    const registration *found = find(registry, op_type, error);
    if (found && !found->parse) {
        fail(error, "the operator \"%s\" has no tiling-parse function", op_type);
    }
    return found ? found->parse : NULL;
}

// What the tests of cases share. In the text of a case, ' stands for ".
#pragma once

#include "aicsim/context_builder.h"
#include "sim/case/case.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(case_plan, plan_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_platform, aicsim_platform_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_registry, aicsim_registry_destroy)

char *write_json(const char *folder, const char *name, const char *text);
char *write_bytes(const char *folder, const char *name, const void *bytes, size_t size_bytes);
// A .npy file of that header version. `header` is its Python dictionary.
char *write_npy(const char *folder, const char *name, int version, const char *header, const void *data,
                size_t size_bytes);
// Builds C source against the public headers, and gives the library's path.
char *write_library(const char *folder, const char *name, const char *source);

// On the default chip. Without `error`, a case that is refused fails the test.
case_plan *plan_of_case(const aicsim_case *definition, char **error);
case_plan *plan_of(const char *name, char **error);
// Of {"format": 1, "kernel": "kernel.c", KEYS}, written to case.json in that folder.
case_plan *plan_of_keys(const char *folder, const char *keys, char **error);
// A tensor's initial contents. The caller frees them.
void *contents_of(const case_plan *plan, int tensor);

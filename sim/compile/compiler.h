// The compiler: AICSIM_CC, or else clang-19.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char **command;
    char *identity; // changes when the compiler does, and costs no process to find
} host_compiler;

bool compiler_find(host_compiler *compiler, char **error);
// Costs a process, so it is asked only once something has failed.
bool compiler_check_version(const host_compiler *compiler, char **error);
void compiler_clear(host_compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(host_compiler, compiler_clear)

// Returns its standard output. If it fails, the error is what it said.
char *tool_run(const char *const *program, const char *const *arguments, char **error);

// One build in progress: what is asked for, the tools, and the folder that holds the files in between.
#pragma once

#include "sim/compile/build.h"
#include "sim/compile/compiler.h"
#include "sim/compile/tokens.h"

#define BUILTINS_HEADER "intrinsics/builtins.h"

// A file is compiled once for each of these that it needs.
typedef enum { TARGET_VECTOR, TARGET_CUBE, TARGET_HOST, TARGET_HOST_STEP } build_target;

// One source file after the preprocessor.
typedef struct {
    const char *path;
    build_target target;
    bool is_cpp;
    char *text;
    token_list *tokens;
} source_text;

typedef struct {
    const kernel_source *source;
    build_kind kind;
    host_compiler compiler;
    GStrv paths;           // of the source files, absolute
    GStrv include_folders; // the user's, then ours
    GStrv header_folders;  // of the kernel-facing headers
    GStrv library_folders; // of all headers that are not the kernel's own
    char *folder;
    GPtrArray *inputs;  // as for cache_store
    GPtrArray *objects; // to link
    cJSON *description; // as in compiled_object
    bool has_cpp, has_main;

    // What the files of a program must know of each other.
    GArray *host_texts;    // of source_text, one for each path
    GHashTable *launchers; // as in token_pass
    bool queues_copies;    // so the host code's own accesses can race
} build_job;

// program_files.c
// Preprocesses each file for the host, and fills in the last part of the job.
bool program_files_read(build_job *job, char **error);

// preprocess.c
bool preprocess(build_job *job, const char *path, build_target target, source_text *read, char **error);
void source_text_clear(source_text *read);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(source_text, source_text_clear)
// The folders that the environment makes the compiler search, absolute.
GStrv preprocess_environment_folders(void);

// flags.c
void flags_add_language(GStrvBuilder *arguments, const build_job *job, const source_text *read);
void flags_add_macros(GStrvBuilder *arguments, const isa_architecture *architecture, build_target target);
void flags_add_link(GStrvBuilder *arguments, const build_job *job);

// translate.c
// Compiles the edited tokens between two pieces of text, to LLVM's IR or, for a host step, to an object file.
bool translate(const build_job *job, const source_text *read, const char *before, const char *after, const char *output,
               char **error);

// job.c
bool job_init(build_job *job, const kernel_source *source, build_kind kind, char **error);
void job_clear(build_job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_job, job_clear)
char *job_file(const build_job *job, const char *name);
// Removes a file of the job, or a folder with all that is in it.
void job_remove(const char *path);
// Returns its path, or NULL.
char *job_write_file(const build_job *job, const char *name, const char *bytes, size_t size_bytes, char **error);
// Runs the compiler, and returns its output. The error is worded for the user. `tokens` are those compiled, or NULL.
char *job_run_compiler(const build_job *job, GStrvBuilder *arguments, const token_list *tokens, char **error);

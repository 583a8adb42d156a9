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
    int file_number;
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
    const char *template_entry; // an instance that the case names, and that the file itself may never make; or NULL
    GStrv paths;                // of the source files, absolute
    GStrv include_folders;      // the user's, then ours
    GStrv header_folders;       // of the kernel-facing headers
    GStrv library_folders;      // of all headers that are not the kernel's own
    char *folder;
    GPtrArray *inputs;        // as in compiled_object
    GHashTable *known_inputs; // the same paths, as a set
    cJSON *description;       // as in compiled_object
    // The keys are the paths of the objects to link. Each holds its "imports", as aicsim-lower gives them.
    cJSON *host_objects, *core_objects;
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
bool preprocess_write_prelude(const build_job *job, char **error);
bool preprocess(build_job *job, int file_number, build_target target, source_text *read, char **error);
void source_text_clear(source_text *read);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(source_text, source_text_clear)
// The folders that the environment makes the compiler search, absolute.
GStrv preprocess_environment_folders(void);

// flags.c
void flags_add_language(GStrvBuilder *arguments, const source_text *read);
void flags_add_debugging(GStrvBuilder *arguments, build_kind kind);
void flags_add_macros(GStrvBuilder *arguments, const isa_architecture *architecture, build_target target);
void flags_add_link(GStrvBuilder *arguments, const build_job *job);

// translate.c
// Compiles the edited tokens between two pieces of text, to LLVM's IR or, for a host step, to an object file.
bool translate(const build_job *job, const source_text *read, const char *before, const char *after, const char *output,
               char **error);

// lowering.c
// Adds the object to `objects`, one of the job's lists. Returns what aicsim-lower says of it, or NULL.
cJSON *lowering_make_object(build_job *job, const source_text *read, cJSON *objects, char **error);

// cores.c
// Builds the file for the kinds of core that it needs. `entries` gains its entries, by their symbols.
bool cores_compile_file(build_job *job, int file_number, cJSON *entries, char **error);

// link.c
bool link_objects(build_job *job, compiled_object *compiled, char **error);

// job.c
bool job_init(build_job *job, const kernel_source *source, build_kind kind, char **error);
void job_clear(build_job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_job, job_clear)
source_text *job_host_text(const build_job *job, int file_number);
void job_add_input(build_job *job, const char *path);
bool job_make_folder(build_job *job, char **error);
// Paths in that folder. The second is of a file that belongs to one source file and one target.
char *job_file(const build_job *job, const char *name);
char *job_file_for(const build_job *job, int file_number, build_target target, const char *suffix);
// Removes a file of the job, or a folder with all that is in it.
void job_remove(const char *path);
bool job_write_file(const build_job *job, const char *path, const char *bytes, size_t size_bytes, char **error);
// Runs the compiler on a source file, and returns its output. `text` is what it is given of `read`, or NULL while that
// is being preprocessed. The error is worded for the user.
char *job_run_compiler(const build_job *job, const source_text *read, const char *text, GStrvBuilder *arguments,
                       char **error);

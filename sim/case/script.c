// The script's process inherits files in memory: the request, each input's elements, and an empty file for each output,
// which it fills as a .npy file. sim/python/aicsim/_reference.py is the other side.
#include "sim/case/script.h"

#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/case/tensor_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_files(GArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        close(g_array_index(files, int, i));
    }
    g_array_unref(files);
}

typedef GArray open_files;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(open_files, close_files)

static bool fail_to_share(char **error)
{
    return fail(error, "cannot pass it the tensors: %s", g_strerror(errno));
}

// Gives the descriptor, or -1.
static int add_file(open_files *files, size_t size_bytes, char **error)
{
    int file = memfd_create("aicsim-reference", MFD_CLOEXEC);
    if (file >= 0) {
        g_array_append_val(files, file);
    }
    if (file < 0 || ftruncate(file, (off_t)size_bytes) != 0) {
        fail_to_share(error);
        return -1;
    }
    return file;
}

static bool write_input(const case_plan *plan, int tensor, const void *contents, int file, char **error)
{
    size_t size_bytes = plan->tensors[tensor].size_bytes;
    if (size_bytes == 0) {
        return true;
    }
    void *elements = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (elements == MAP_FAILED) {
        return fail_to_share(error);
    }
    if (contents) {
        memcpy(elements, contents, size_bytes);
    }
    bool is_written = contents || plan_fill_tensor(plan, tensor, elements, error);
    munmap(elements, size_bytes);
    return is_written;
}

static void describe_input(cJSON *inputs, const plan_tensor *tensor, int file)
{
    cJSON *input = cJSON_AddObjectToObject(inputs, tensor->name);
    cJSON_AddNumberToObject(input, "file", file);
    cJSON_AddStringToObject(input, "dtype", aicsim_dtype_name(tensor->dtype));
    cJSON *shape = cJSON_AddArrayToObject(input, "shape");
    for (int axis = 0; axis < tensor->rank; axis++) {
        json_append_number(shape, (double)tensor->shape[axis]);
    }
}

static cJSON *make_request(const case_plan *plan, void *const *data, open_files *files, char **error)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON_AddItemToObject(request, "params", cJSON_Duplicate(plan->params, true));
    cJSON *inputs = cJSON_AddObjectToObject(request, "inputs");
    cJSON *outputs = cJSON_AddObjectToObject(request, "outputs");
    for (int i = 0; i < plan->tensor_count; i++) {
        const plan_tensor *tensor = &plan->tensors[i];
        if (tensor->has_contents && !tensor->members) {
            int file = add_file(files, tensor->size_bytes, error);
            if (file < 0 || !write_input(plan, i, data ? data[i] : NULL, file, error)) {
                return NULL;
            }
            describe_input(inputs, tensor, file);
        }
        if (tensor->is_output) {
            int file = add_file(files, 0, error);
            if (file < 0) {
                return NULL;
            }
            cJSON_AddNumberToObject(outputs, tensor->name, file);
        }
    }
    return g_steal_pointer(&request);
}

static const char *interpreter_of(const aicsim_case *definition)
{
    const char *chosen = g_getenv("AICSIM_PYTHON");
    if (chosen && *chosen) {
        return chosen;
    }
    return definition->python ? definition->python : "python3";
}

// With what the script wrote on its standard error, or else with how it ended.
static bool fail_with_complaint(const char *python, int complaint_file, const GError *ending, char **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", complaint_file);
    g_autofree char *complaint = NULL;
    if (!g_file_get_contents(path, &complaint, NULL, NULL) || !*g_strstrip(complaint)) {
        return fail(error, "%s", ending->message);
    }
    if (strstr(complaint, "ModuleNotFoundError")) {
        return fail(error, "%s\nInstall that for %s, or name another Python in AICSIM_PYTHON, such as /usr/bin/python3",
                    complaint, python);
    }
    return fail(error, "%s", complaint);
}

static bool run_script(const char *python, const char *script, const cJSON *request, open_files *files, char **error)
{
    guint tensor_file_count = files->len; // these keep their numbers in the script's process
    g_autofree char *text = json_valid_line(request);
    int request_file = add_file(files, 0, error);
    if (request_file < 0) {
        return false;
    }
    if (pwrite(request_file, text, strlen(text), 0) != (ssize_t)strlen(text)) {
        return fail_to_share(error);
    }
    int complaint_file = add_file(files, 0, error);
    if (complaint_file < 0) {
        return false;
    }
    g_autofree char *runner = data_path("_reference.py");
    const char *words[] = {python, runner, script, NULL};
    const int *kept = (const int *)files->data;
    GPid child = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, request_file, -1, complaint_file, kept, kept, tensor_file_count, &child,
                                          NULL, NULL, NULL, &cause)) {
        return fail(error, "%s; AICSIM_PYTHON names the Python to use", cause->message);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (g_spawn_check_wait_status(status, &cause)) {
        return true;
    }
    return fail_with_complaint(python, complaint_file, cause, error);
}

static bool read_output(const aicsim_tensor *output, int file, plan_expected *expected, char **error)
{
    g_clear_pointer(&expected->values, g_free);
    g_clear_pointer(&expected->exact, g_free);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autofree char *cause = NULL;
    if (tensor_file_read_expected(path, output, expected, &cause)) {
        return true;
    }
    g_autoptr(GString) reason = g_string_new(cause + strlen(path));
    g_string_replace(reason, "the file", "the array", 0);
    return fail(error, "output \"%s\"%s", output->name, reason->str);
}

bool script_expect(const case_plan *plan, const aicsim_context *context, plan_expected *expected, char **error)
{
    g_autoptr(open_files) files = g_array_new(false, false, sizeof(int));
    g_autoptr(cJSON) request = make_request(plan, context->run_data, files, error);
    bool succeeded = request && run_script(interpreter_of(context->owner), plan->reference_path, request, files, error);
    int given_count = 0;
    for (guint i = 0; succeeded && i < context->outputs->len; i++) {
        const context_tensor *output = context->outputs->pdata[i];
        int file = json_member(json_member(request, "outputs"), output->visible.name)->valueint;
        if (lseek(file, 0, SEEK_END) > 0) {
            succeeded = read_output(&output->visible, file, &expected[output->position], error);
            given_count++;
        }
    }
    succeeded = succeeded && (given_count > 0 || fail(error, "it gave no output"));
    return succeeded || fail_within(error, "the reference %s: ", plan->reference_path);
}

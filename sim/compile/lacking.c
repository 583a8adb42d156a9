#include "sim/compile/lacking.h"

#include <glib.h>

#define IN_TORCH                                                                                                       \
    "belongs to PyTorch or its bindings, which aicsim does not load: leave out the file that binds the kernel, and "   \
    "run the kernel's own file from a case, or from a main that launches it"
#define IN_HCCL                                                                                                        \
    "belongs to communication between cards (HCCL), and aicsim simulates one card: put that part under #ifndef "       \
    "__AICSIM__, and give what it would receive as an input"
#define IN_GRAPH_ENGINE                                                                                                \
    "belongs to the graph engine, which aicsim does not have: run the operator by itself with `aicsim run "            \
    "PROJECT_DIR`, and put graph code under #ifndef __AICSIM__"
#define IN_ACLNN                                                                                                       \
    "belongs to the calls of installed operators (aclnn), which aicsim does not have: run your own operator with "     \
    "`aicsim run PROJECT_DIR`, which needs no calling program"
#define IN_ARCH_3510                                                                                                   \
    "belongs to arch 3510 (Ascend 950), and aicsim runs arch 2201: put that code under #if __NPU_ARCH__ == 3510"
#define IN_LIBRARY "belongs to a library that is not part of aicsim: give its include folder, with -I or in the case"
#define MADE_FOR_ENTRY                                                                                                 \
    "is made for the __global__ function of that name, unless it is a template: give `aicsim exec` the file that "     \
    "defines it too"
#define LOADS_BINARY                                                                                                   \
    "is for kernels that are compiled or loaded at run time: give `aicsim exec` the kernel's source, and launch it "   \
    "with <<<>>> or ACLRT_LAUNCH_KERNEL"
#define BEYOND_ACL "is not in the part of the ACL runtime that aicsim has: docs/exec.md lists it"

typedef struct {
    const char *pattern, *cause;
} lack;

// In both, the first that matches counts. The last row has no pattern.
static const lack headers[] = {
    {"^aclrtlaunch_", MADE_FOR_ENTRY},
    {"^(torch|ATen/|c10/|pybind11/)", IN_TORCH},
    {"hccl|hcomm|shmem|^mc2", IN_HCCL},
    {"aclnn|^opdev/|acl_op\\b|acl_op_compiler|acl_meta", IN_ACLNN},
    {"^(ge/|ge_|graph/|all_ops|register/register\\.h)|acl_mdl", IN_GRAPH_ENGINE},
    {"simt|reg_compute|micro_api|arch35|3510|c310|^tensor_api/", IN_ARCH_3510},
    {"acl_rt_compile", LOADS_BINARY},
    {"^(acl|runtime)/", BEYOND_ACL},
    {"^(catlass|tla|pto|act|atvc|gtest)/", IN_LIBRARY},
    {"^(kernel_|lib/|adv_api/|basic_api/|c_api/)",
     "is not among the vendor's headers that aicsim has: kernel_operator.h brings all that it has of the C++ API. If "
     "the header is yours, give its folder, with -I or in the case"},
    {NULL, "is not beside the file or in an include folder: give its folder, with -I or in the case"},
};

static const lack names[] = {
    {"^(aclrtlaunch_|ACLRT_LAUNCH_KERNEL$)",
     "needs #include \"aclrtlaunch_NAME.h\", which `aicsim exec` makes for each entry"},
    {"^(aclnn|aclop|acl(Create|Destroy)?(Tensor|Scalar|IntArray|FloatArray|BoolArray|TensorList)$)|OpExecutor",
     IN_ACLNN},
    {"^(aclgrph|aclmdl)", IN_GRAPH_ENGINE},
    {"^(aclrtc|aclrtBin|aclrtLaunchKernel|aclrtFuncHandle|aclrtKernelArgs)", LOADS_BINARY},
    {"^aclrtHost(Register|Unregister)",
     "maps host memory for kernels, which aicsim cannot: use aclrtMalloc and aclrtMemcpy"},
    {"^(acl|ACL_)", BEYOND_ACL},
    {"^Hccl", IN_HCCL},
    {"^(__simd_|__simt_|MicroAPI$|Simt$)", IN_ARCH_3510},
    {NULL, NULL},
};

static char *describe(const lack *row, const char *subject)
{
    while (row->pattern && !g_regex_match_simple(row->pattern, subject, G_REGEX_RAW, 0)) {
        row++;
    }
    return row->cause ? g_strdup_printf("%s %s", subject, row->cause) : NULL;
}

char *lacking_header(const char *path)
{
    return describe(headers, path);
}

char *lacking_name(const char *name)
{
    return describe(names, name);
}

// The files that ship beside the library: `chips`, `kernels`, and the include folders `host`, `device` and `generated`.
#pragma once

// An absolute path, which the caller frees.
char *data_path(const char *relative_path);

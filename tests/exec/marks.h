#pragma once

// The line of a file of this folder that ends with "// @MARK".
int marked_line(const char *file, const char *mark);

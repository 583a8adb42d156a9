// Why aicsim lacks a header or a name, and what to do instead. The caller frees the text.
#pragma once

char *lacking_header(const char *path);
char *lacking_name(const char *name); // NULL if it is none of the vendor's that we know of

# The library hides these, so each program links a copy of its own.
base_library = static_library(
  'aicsim-base',
  files(
    'bitset.c',
    'csv.c',
    'data.c',
    'error.c',
    'folder.c',
    'json.c',
    'label.c',
    'manifest.c',
    'names.c',
    'page.c',
    'path.c',
    'table.c',
    'text.c',
    'wire.c',
  ),
  include_directories: project_includes,
  dependencies: [glib_dep, cjson_dep, math_dep],
  pic: true,
)
library_parts += base_library

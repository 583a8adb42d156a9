# What the programs share.
command_parts = static_library(
  'command-parts',
  files('options.c', 'request.c', 'view_options.c'),
  include_directories: project_includes,
  dependencies: [glib_dep, cjson_dep, math_dep],
)
command_sources += files(
  'accuracy.c',
  'calibrate.c',
  'chip.c',
  'diff.c',
  'hand_over.c',
  'list.c',
  'main.c',
  'merge.c',
  'new.c',
  'progress.c',
  'ranking.c',
  'run.c',
  'study_command.c',
  'sweep.c',
  'test.c',
  'words.c',
)

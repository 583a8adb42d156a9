view_options_source = files('view_options.c')
command_sources += view_options_source
command_sources += files(
  'accuracy.c',
  'calibrate.c',
  'child.c',
  'chip.c',
  'diff.c',
  'exec.c',
  'list.c',
  'main.c',
  'merge.c',
  'new.c',
  'options.c',
  'ranking.c',
  'run.c',
  'signals.c',
  'study_command.c',
  'sweep.c',
  'tune.c',
  'view.c',
  'words.c',
)

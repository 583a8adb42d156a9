if has_viewer
  suites += {
    'viz': files(
      'plain_fonts.c',
      'stage.c',
      'test_command.c',
      'test_layout.c',
      'test_selection.c',
      'test_sweep.c',
      'test_window.c',
    ),
  }
  suite_deps += {'viz': viewer_dep}
  bench_sources += files('bench_viewer.c')
  bench_deps += viewer_dep
endif

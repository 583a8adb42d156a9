suites += {
  'cpp-vector': cpp_support + files(
    'rows.c',
    'test_choices.c',
    'test_elementwise.c',
    'test_moves.c',
    'test_reductions.c',
    'test_refusals.c',
  ),
}

suites += {
  'matmul': files(
    'model.c',
    'stream.c',
    'test_object.c',
    'test_planner.c',
    'test_properties.c',
    'test_published.c',
    'test_refusals.c',
    'test_schedules.c',
  ),
}

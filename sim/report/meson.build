library_sources += files(
  'advice.c',
  'compare.c',
  'explanation.c',
  'json.c',
  'json_times.c',
  'names.c',
  'page.c',
  'summary.c',
  'summary_findings.c',
  'summary_times.c',
)

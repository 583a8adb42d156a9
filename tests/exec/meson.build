suites += {'exec': files('marks.c', 'test_launch_forms.c', 'test_programs.c', 'test_spans.c', 'test_streams.c')}

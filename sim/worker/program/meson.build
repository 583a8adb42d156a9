worker_sources += files('guard.c', 'main.c', 'serve.c', 'serve_run.c', 'serve_study.c', 'whole_program.c')

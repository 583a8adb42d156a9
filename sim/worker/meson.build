library_sources += files('arrays.c', 'bare_kernel.c', 'channel.c', 'process.c', 'report.c', 'request.c', 'study.c', 'worker.c')
subdir('program')

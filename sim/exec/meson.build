library_sources += files('copies.c', 'handles.c', 'launches.c', 'allocations.c', 'program.c', 'requests.c', 'spans.c')

# The tensor API, tested through kernels in C++. Each folder is a suite.
cpp_support = files('support/entries.c')
subdir('queues')
subdir('vector')
subdir('cube')
subdir('engine')
subdir('math')
subdir('norms')
subdir('matmul')

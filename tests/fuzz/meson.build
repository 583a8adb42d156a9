suites += {'fuzz': files('parsers.c', 'test_corpus.c')}

# `./dev fuzz` builds it, with clang.
executable(
  'fuzzer',
  'fuzzer.c',
  'parsers.c',
  include_directories: project_includes,
  link_with: library_parts,
  link_args: '-fsanitize=fuzzer',
  dependencies: library_deps,
  build_by_default: false,
)

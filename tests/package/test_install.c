// The installed product, moved to a prefix of its own.
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

// Runs a script in a folder beside the prefix, which is $1. Gives what it printed.
static char *shell(const char *folder, const char *script)
{
    g_autofree char *prefix = g_build_filename(folder, "my prefix", NULL);
    g_autoptr(command_output) output =
        run_program(folder, WORDS("env", "-u", "LD_LIBRARY_PATH", "bash", "-ec", script, BUILD_ROOT, prefix));
    cr_assert_eq(output->status, 0, "%s\n%s%s", script, output->out, output->err);
    return g_steal_pointer(&output->out);
}

static char *install(void)
{
    char *folder = scratch_folder();
    g_free(shell(folder, "meson install -C \"$0\" --no-rebuild --quiet --destdir \"$PWD/stage\"\n"
                         "program=$(find stage -path '*/bin/aicsim'); mv \"${program%/bin/aicsim}\" \"$1\""));
    return folder;
}

Test(installed, runs_bundled_and_new_kernels_from_its_own_files)
{
    g_autofree char *folder = install();
    g_autofree char *links = shell(folder, "find \"$1\" -type l -lname '/*'");
    cr_assert_str_empty(links);
    g_autofree char *libraries = shell(folder, "ldd \"$1/bin/aicsim\" | grep libaicsim");
    assert_contains(libraries, "my prefix");
    g_autofree char *printed = shell(folder, "PATH=$1/bin:$PATH\n"
                                             "aicsim new mine >&2\n"
                                             "aicsim run mine/case.json --set n=5000\n"
                                             "aicsim run elementwise --set elements=5000 --chip Ascend910B4");
    cr_assert(g_str_has_prefix(printed, "PASSED") && strstr(printed + 1, "PASSED"), "%s", printed);
}

Test(installed, has_a_man_page_and_completion)
{
    g_autofree char *folder = install();
    g_autofree char *page = shell(folder, "cat \"$1/share/man/man1/aicsim.1\"");
    assert_contains(page, ".SS aicsim sweep");
    assert_contains(page, ".B \\-\\-timing\\-only\n");

    g_autofree char *choices =
        shell(folder, "PATH=$1/bin:$PATH; . \"$1/share/bash-completion/completions/aicsim\"; set +e\n"
                      "press_tab() { COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))\n"
                      "  _aicsim aicsim \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[*]}\"; }\n"
                      "press_tab aicsim sw\n"
                      "press_tab aicsim run elem\n"
                      "press_tab aicsim run matmul/trian_3_m\n"
                      "press_tab aicsim run matmul --timi\n"
                      "press_tab aicsim run matmul --set base_k\n"
                      "press_tab aicsim run matmul --chip Ascend910B3");
    cr_assert_str_eq(choices, "sweep\nelementwise\nmatmul/trian_3_mdl\n--timing-only\nbase_k=\nAscend910B3\n");
}

// Follows a page, and then runs a script in which pkg-config finds the library and $CC can link with it.
// The prefix is relative, because $(pkg-config ...) would split the checkout's path at a space.
static char *build_example(const char *page, const char *script)
{
    g_autofree char *folder = install();
    follow_manual(page, folder);
    g_autofree char *whole = g_strconcat("ln -s \"$1\" prefix; description=$(find \"$PWD/prefix/\" -name aicsim.pc)\n"
                                         "sed -i \"s|^prefix=.*|prefix=prefix|\" \"$description\"\n"
                                         "export PKG_CONFIG_PATH=${description%/*} CC='" USER_CC "'\n",
                                         script, NULL);
    return shell(folder, whole);
}

Test(installed, the_manuals_c_example_builds_through_pkg_config)
{
    g_autofree char *printed = build_example(
        "docs/commands.md", "$CC -Wall -Werror time_matmul.c $(pkg-config --cflags --libs aicsim) && ./a.out");
    cr_assert(g_str_has_prefix(printed, "right in "), "%s", printed);
}

Test(installed, the_manuals_tiling_test_builds_through_pkg_config)
{
    g_autofree char *printed = build_example("docs/tiling-tests.md", "sh -e test.sh 2>&1");
    assert_contains(printed, "Tested: 4 | Passing: 4");
}

Test(uninstalled, the_manuals_examples_build_against_the_build_tree)
{
    g_autofree char *folder = scratch_folder();
    follow_manual("docs/commands.md", folder);
    g_autofree char *printed =
        shell(folder,
              "export PKG_CONFIG_PATH=$0/meson-uninstalled; eval \"set -- $(pkg-config --cflags --libs aicsim)\"\n"
              "echo '#include \"lib/matmul_planner.h\"' >> time_matmul.c\n" USER_CC " time_matmul.c \"$@\" && ./a.out");
    cr_assert(g_str_has_prefix(printed, "right in "), "%s", printed);
}

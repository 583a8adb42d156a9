// The kernel cache, through a compiler that counts its runs.
#include "sim/compile/cache.h"
#include "tests/compile/probe.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

static char *folder, *kernel_path, *cache_folder;

static void set_up(void)
{
    folder = scratch_folder();
    g_autofree char *compiler = write_file(folder, "counting-cc",
                                           "#!/bin/sh\ncase $* in *-shared*) echo >>\"${0%/*}/runs\";; esac\n"
                                           "exec clang-19 \"$@\"\n");
    g_chmod(compiler, 0700);
    g_autofree char *command = g_shell_quote(compiler);
    g_setenv("AICSIM_CC", command, TRUE);
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    cache_folder = g_build_filename(folder, "aicsim", NULL);
    g_free(write_file(folder, "runs", ""));
    g_free(write_file(folder, "value.h", "#define VALUE 1\n"));
    kernel_path =
        write_file(folder, "k.c",
                   "#include \"c_api/asc_simd.h\"\n#include \"value.h\"\n#ifndef MORE\n#define MORE 0\n#endif\n"
                   "__global__ __vector__ void k(void) { printf(\"%d\", VALUE + MORE); }\n");
}

static void tear_down(void)
{
    g_free(folder);
    g_free(kernel_path);
    g_free(cache_folder);
}

TestSuite(cache, .init = set_up, .fini = tear_down);

static void expect_run(const char *const *defines, const char *wanted, size_t compile_count)
{
    g_autofree char *error = NULL;
    g_autoptr(kernel_module) module = probe_load_file(kernel_path, defines, &error);
    cr_assert(module, "%s", error);
    g_autofree char *log = probe_invoke(module, NULL, NULL, false), *runs = read_file(folder, "runs");
    cr_expect_str_eq(log, wanted);
    cr_expect_eq(strlen(runs), compile_count);
}

static void run_script(const char *script)
{
    g_autoptr(command_output) output = run_program(folder, WORDS("sh", "-ec", script, (BUILD_ROOT "/aicsim")));
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
}

Test(cache, follows_headers_and_macros)
{
    expect_run(NULL, "print 1", 1);
    expect_run(NULL, "print 1", 1);
    expect_run(WORDS("MORE=10"), "print 11", 2);
    g_free(write_file(folder, "value.h", "#define VALUE 2\n"));
    expect_run(NULL, "print 2", 3);
}

Test(cache, follows_the_search_path_and_a_header_that_comes_to_hide_another)
{
    run_script("mkdir a b; mv value.h a; echo '#define VALUE 2' >b/value.h");
    g_autofree char *first = g_build_filename(folder, "a", NULL), *second = g_build_filename(folder, "b", NULL);
    g_setenv("C_INCLUDE_PATH", first, TRUE);
    expect_run(NULL, "print 1", 1);
    g_setenv("C_INCLUDE_PATH", second, TRUE);
    expect_run(NULL, "print 2", 2);
    g_free(write_file(folder, "value.h", "#define VALUE 3\n"));
    expect_run(NULL, "print 3", 3);
    expect_run(NULL, "print 3", 3);
}

// A file that is over two seconds old is known by what `stat` says of it.
Test(cache, follows_an_old_file_through_an_edit_that_keeps_its_size_and_date)
{
    run_script("sleep 2.1");
    expect_run(NULL, "print 1", 1);
    run_script("touch k.c");
    expect_run(NULL, "print 1", 1);
    run_script("cp -p value.h old.h; echo '#define VALUE 7' >value.h; touch -r old.h value.h");
    expect_run(NULL, "print 7", 2);
}

Test(cache, a_damaged_entry_is_rebuilt)
{
    expect_run(NULL, "print 1", 1);
    run_script("printf x | dd of=\"$(echo aicsim/*)\" bs=1 seek=9000 conv=notrunc");
    expect_run(NULL, "print 1", 2);
    run_script("truncate -s 20 aicsim/*");
    expect_run(NULL, "print 1", 3);
    expect_run(NULL, "print 1", 3);
}

Test(cache, is_private_to_its_user)
{
    run_script("mkdir -m 777 aicsim");
    expect_run(NULL, "print 1", 1);
    struct stat status;
    cr_assert(stat(cache_folder, &status) == 0 && (status.st_mode & 0777) == 0700);
}

Test(cache, a_folder_that_cannot_be_made_costs_only_time)
{
    g_free(write_file(folder, "aicsim", "a file in the way"));
    expect_run(NULL, "print 1", 1);
    expect_run(NULL, "print 1", 2);
}

Test(cache, drops_what_was_used_longest_ago)
{
    expect_run(NULL, "print 1", 1);
    expect_run(WORDS("MORE=1"), "print 2", 2);
    run_script("touch -d '1 hour ago' aicsim/*; du -bc aicsim/* | tail -n 1 >size");
    expect_run(NULL, "print 1", 2);
    g_autofree char *size = read_file(folder, "size");
    cache_trim(g_ascii_strtoull(size, NULL, 10) - 1);
    expect_run(NULL, "print 1", 2);
    expect_run(WORDS("MORE=1"), "print 2", 3);
}

Test(cache, many_processes_share_it)
{
    g_free(write_file(folder, "case.json", "{\"format\": 1, \"kernel\": \"k.c\", \"blocks\": 1, \"args\": []}"));
    run_script("seq 6 | xargs -P 6 -I {} \"$0\" run case.json; [ \"$(ls aicsim | wc -l)\" = 1 ]");
    g_autofree char *runs = read_file(folder, "runs");
    cr_expect_eq(strlen(runs), 1, "one compiles, and the others wait for it");
}

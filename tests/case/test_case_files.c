#include "tests/case/cases.h"

#include <unistd.h>

#define SCALE_KEYS                                                                                                     \
    "'entry': 'scale', 'blocks': '$cores', 'params': {'cores': 8, 'n': 6, 'TILE': 2048}, 'defines': ['TILE'],\n"       \
    "'args': [{'name': 'x', 'dtype': 'float16', 'shape': [2, '$n'], 'random': [-1, 1], 'l2': 'bypass'},\n"             \
    "         {'name': 'y', 'dtype': 'fp32', 'shape': ['$n'], 'output': true, 'rtol': 1e-5},\n"                        \
    "         {'name': 'count', 'dtype': 'uint32', 'value': '$n'}]"

static void assert_is_scale(const case_plan *plan, int64_t n)
{
    cr_assert(plan->blocks == 8 && plan->tensor_count == 2 && plan->argument_count == 3);
    cr_expect_str_eq(plan->entry, "scale");
    cr_expect_str_eq(plan->kernel.defines[0], "TILE=2048");
    const plan_tensor *x = &plan->tensors[0], *y = &plan->tensors[1];
    cr_expect(x->dtype == AICSIM_FP16 && x->rank == 2 && x->shape[1] == n && x->size_bytes == 4 * (uint64_t)n);
    cr_expect(x->has_contents && x->bypasses_l2 && !x->is_output);
    cr_expect(!y->has_contents && !y->bypasses_l2 && y->is_output);
    cr_expect(y->tolerance.rtol == 1e-5 && y->tolerance.atol < 0 && y->tolerance.eps < 0);
    cr_expect(plan->arguments[1].tensor == 1 && plan->arguments[2].tensor == -1);
}

Test(case_file, reads_the_same_as_a_windows_editor_saves_it)
{
    g_autofree char *root = scratch_folder();
    g_autofree char *folder = g_build_filename(root, "Mes noyaux é", NULL);
    g_autoptr(case_plan) clean = plan_of_keys(folder, SCALE_KEYS, NULL);
    assert_is_scale(clean, 6);

    g_autoptr(GString) text = g_string_new("\xEF\xBB\xBF{\n'kernel': 'kernel.c',\n" SCALE_KEYS "}\n");
    g_string_replace(text, "\n", "\r\n", 0);
    g_free(write_json(folder, "case.json", text->str));
    g_autoptr(case_plan) saved = plan_of(folder, NULL);
    assert_is_scale(saved, 6);
}

Test(case_file, settings_are_json_or_else_strings_and_the_last_wins)
{
    g_autofree char *path = write_case("", "'params': {'A': 1, 'B': 1, 'C': 1, 'D': 1, 'E': 1},"
                                           "'defines': ['A', 'B', 'C', 'D', 'E']");
    g_autoptr(aicsim_case) definition = aicsim_case_open(path, NULL);
    const char *const settings[][2] = {{"A", "5"},           {"A", "0.25"}, {"B", "half"},
                                       {"C", "[[1,2],[3]]"}, {"D", "null"}, {"E", "true"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        cr_assert(aicsim_case_set(definition, settings[i][0], settings[i][1], NULL));
    }
    g_autofree char *error = NULL;
    cr_assert_not(aicsim_case_set(definition, "a", "1", &error));
    assert_contains(error, "case.json: unknown parameter \"a\": did you mean A?");

    g_autoptr(case_plan) plan = plan_of_case(definition, NULL);
    g_autofree char *macros = g_strjoinv(" ", (char **)plan->kernel.defines);
    cr_expect_str_eq(macros, "A=0.25 B=half C={{1,2},{3}} E=1");
}

Test(case_file, extends_another_and_keeps_its_paths)
{
    g_autofree char *folder = scratch_folder();
    plan_destroy(plan_of_keys(folder, SCALE_KEYS, NULL));
    g_autofree char *path = write_json(folder, "large/case.json",
                                       "{'extends': '../case.json', 'params': {'n': 100}, 'warnings_fail': true,"
                                       " 'tensors': {'x': {'fill': 2}}, 'seed': 7,"
                                       " 'silence': [{'kind': 'race', 'line': 4, 'why': 'both write zeros'}]}");
    g_autoptr(case_plan) plan = plan_of(path, NULL);
    assert_is_scale(plan, 100);
    g_autofree uint16_t *x = contents_of(plan, 0);
    cr_expect(x[0] == 0x4000 && x[199] == 0x4000);
    cr_expect(plan->warnings_fail && plan->silence_count == 1 && plan->silences[0].line == 4);

    g_autoptr(aicsim_case) definition = aicsim_case_open(path, NULL);
    g_autofree char *text = aicsim_case_json(definition);
    g_autofree char *elsewhere = scratch_folder();
    g_autofree char *saved_path = write_file(elsewhere, "saved.json", text);
    g_autoptr(aicsim_case) saved = aicsim_case_open(saved_path, NULL);
    g_autoptr(case_plan) saved_plan = plan_of_case(saved, NULL);
    assert_is_scale(saved_plan, 100);
    cr_expect_eq(saved->seed, 7);
}

Test(case_file, default_tolerances_follow_the_type)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(case_plan) plan = plan_of_keys(
        folder,
        "'args': [{'name': 'y', 'list': [{'dtype': 'fp32', 'shape': [1]}, {'dtype': 'fp16', 'shape': [1]},"
        "{'dtype': 'bfloat16', 'shape': [1]}, {'dtype': 'int64', 'shape': [2], 'values': ['9007199254740993', -1]},"
        "{'dtype': 'fp32', 'shape': [1], 'output': true, 'eps': 0.5, 'max_wrong': 3}]}]",
        NULL);
    static const double defaults[] = {1e-4, 1e-3, 8e-3, 0};
    for (int i = 0; i < 4; i++) {
        cr_expect(plan->tensors[i].tolerance.rtol == defaults[i] && (plan->tensors[i].tolerance.atol == 0) == (i == 3));
    }
    cr_expect(plan->tensors[4].tolerance.eps == 0.5 && plan->tensors[4].tolerance.max_wrong == 3);
    cr_expect_str_eq(plan->tensors[4].name, "y4");
    cr_expect(plan->arguments[0].tensor == 5 && plan->tensors[5].member_count == 5);
    g_autofree int64_t *exact = contents_of(plan, 3);
    cr_expect(exact[0] == INT64_C(9007199254740993) && exact[1] == -1);
}

static void assert_text_refused(const char *text, const char *reason)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = write_json(folder, "bad.json", text);
    g_autofree char *error = NULL;
    cr_assert_null(plan_of(path, &error), "%s", reason);
    assert_contains(error, path);
    assert_contains(error, reason);
}

Test(case_file, text_that_is_no_case)
{
    assert_text_refused("", "the text ends too early");
    assert_text_refused("{'kernel': 'k.c',\n 'args': [{'na", "line 2, column 13: not valid JSON");
    assert_text_refused("{'kernel': 'k.c',\n 'blocks' 1}", "line 2, column 11");
    assert_text_refused("{'kernel': 'k.c' // mine\n}", "not valid JSON at `// mine`");
    assert_text_refused("{'about': 'caf\xE9'}", "expected UTF-8");
    assert_text_refused("{'blocks': 1, 'blocks': 2}", "\"blocks\" appears twice");
    assert_text_refused("[]", "expected a JSON object");
    assert_text_refused("{'format': 2, 'novelty': 1}", "\"format\" is 2, which needs a newer aicsim");
    assert_text_refused("{'format': 1}", "\"kernel\" is missing");
    assert_text_refused("{'kernel': 'absent.c'}", "\"kernel\": there is no file");
    assert_text_refused("{'extends': 'bad.json'}", "goes round in a circle");
    assert_text_refused("{'extends': 'matmul', 'params': {'base_mm': 1}}", "did you mean base_m");
    for (size_t depth = 100; depth <= 1000000; depth *= 100) {
        g_autofree char *opening = g_strnfill(depth, '[');
        g_autofree char *closing = g_strnfill(depth, ']');
        g_autofree char *text = g_strconcat("{'args': ", opening, closing, "}", NULL);
        assert_text_refused(text, depth == 100 ? "nested too deeply" : "not valid JSON at `[[[");
    }
}

Test(case_file, a_huge_one_is_not_read)
{
    g_autofree char *path = write_case("", "'blocks': 1");
    cr_assert_eq(truncate(path, 17 << 20), 0);
    g_autofree char *error = NULL;
    cr_assert_null(plan_of(path, &error));
    assert_contains(error, "at most 16 MiB");
}

#define X(keys) "'args': [{'name': 'x', " keys "}]"
#define FOUR(keys) X("'dtype': 'int8', 'shape': [4], " keys)

Test(case_file, a_bad_key_is_named_with_what_was_expected)
{
    static const char *const rows[][2] = {
        {"'blcoks': 1", "unknown key \"blcoks\": did you mean blocks?"},
        {"'blocks': 0", "\"blocks\": expected a whole number from 1 to 65535, got 0"},
        {"'blocks': 1.5", "got 1.5"},
        {"'blocks': '$core', 'params': {'cores': 1}", "\"blocks\": unknown parameter \"core\": did you mean cores?"},
        {"'entry': 3", "\"entry\": expected a string"},
        {"'host': 'absent.c'", "\"host\": there is no file"},
        {"'defines': ['T']", "\"defines\": unknown parameter \"T\""},
        {"'params': {'a b': 1}, 'defines': ['a b']", "cannot be the name of a macro"},
        {"'params': {'p': {}}", "\"p\": expected a number"},
        {"'space': {'tile': [1]}", "\"space\": unknown parameter \"tile\""},
        {"'seed': -1", "\"seed\": expected a whole number"},
        {"'silence': [{'kind': 'races', 'why': 'x'}]", "did you mean race?"},
        {"'silence': [{'kind': 'race'}]", "\"why\" is missing"},
        {"'args': {}", "\"args\": expected a list"},
        {"'args': [3]", "argument 1: expected an object"},
        {"'args': [{'value': 1}]", "argument 1: \"name\" is missing"},
        {"'args': [{'name': 'x', 'value': 1}, {'name': 'x', 'value': 1}]", "two arguments have the name \"x\""},
        {"'args': [{'name': '../x', 'dtype': 'int8', 'shape': [1]}]", "tensor \"../x\": expected a name"},
        {X("'shape': [4]"), "tensor \"x\": \"dtype\" is missing"},
        {X("'dtype': 'fp64', 'shape': [4]"), "\"dtype\": unknown type \"fp64\""},
        {X("'dtype': 'fp16'"), "expected a \"shape\" for a tensor, or a \"value\""},
        {X("'dtype': 'fp16', 'shape': [4, 0]"), "tensor \"x\": dimension 1 of the shape is 0"},
        {X("'dtype': 'fp16', 'shape': [1, 1, 1, 1, 1, 1, 1, 1, 1]"), "1 to 8 whole numbers"},
        {X("'dtype': 'fp16', 'shape': [1e6, 1e6]"), "tensor \"x\": too large for the chip"},
        {X("'dtype': 'fp16', 'shape': [1e15, 1e15]"), "tensor \"x\": the shape is too large"},
        {X("'dtype': 'uint8', 'value': 256"), "argument \"x\": \"value\": expected a value that uint8 can hold"},
        {X("'dtype': 'int64', 'value': 9.007199254740993e15"), "written with all its digits"},
        {X("'from': 'host'"), "no host step gives it"},
        {FOUR("'ouput': true"), "tensor \"x\": unknown key \"ouput\": did you mean output?"},
        {FOUR("'random': [1]"), "\"random\": expected [low, high]"},
        {FOUR("'random': [0, 200]"), "within the range of int8"},
        {FOUR("'fill': 0.5"), "\"fill\": expected a value that int8 can hold"},
        {FOUR("'fill': 1, 'random': [0, 1]"), "not several"},
        {FOUR("'values': [1, 2]"), "\"values\": expected a list of 4 numbers"},
        {FOUR("'l2': 'skip'"), "\"l2\": expected \"bypass\""},
        {FOUR("'rtol': -1"), "\"rtol\": expected a number of at least 0"},
        {FOUR("'rtol': 1, 'eps': 1"), "one or the other"},
        {FOUR("'expect': 'y.npy'"), "only an output can be compared"},
        {FOUR("'fill': 1") ", 'tensors': {'X': {'fill': 2}}", "unknown tensor \"X\": did you mean x?"},
    };
    g_autofree char *folder = scratch_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *error = NULL;
        cr_assert_null(plan_of_keys(folder, rows[i][0], &error), "%s", rows[i][0]);
        assert_contains(error, "/case.json: ");
        assert_contains(error, rows[i][1]);
    }
}

static char *bind(const char *arguments, const kernel_parameter *parameters, int count, uint64_t *words)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(case_plan) plan = plan_of_keys(folder, arguments, NULL);
    char *error = NULL;
    plan_bind_scalars(plan, &(kernel_entry){.name = "k", .parameters = parameters, .parameter_count = count}, words,
                      &error);
    return error;
}

Test(case_file, scalars_take_the_types_of_the_entry)
{
    static const kernel_parameter parameters[] = {
        {"a", .type = ISA_FLOAT}, {"b", .type = ISA_INT16}, {"c", .type = ISA_UINT64}, {"ffts", .is_pointer = true}};
    uint64_t words[4];
    cr_assert_null(bind("'args': [{'name': 'a', 'value': 1.5}, {'name': 'b', 'value': -2},"
                        "{'name': 'c', 'value': '0xFFFFFFFFFFFFFFFE'}, {'name': 'ffts', 'value': 0}]",
                        parameters, 4, words));
    cr_expect_arr_eq(words, ((uint64_t[]){0x3FC00000, 0xFFFE, UINT64_MAX - 1, 0}), sizeof words);

    static const struct {
        const char *arguments, *reason;
        int first, count;
    } rows[] = {
        {X("'value': 1"), "too few arguments: the entry k takes 2 (a, b), and the case gives 1 (x)", 0, 2},
        {X("'value': 1"), "too many arguments", 0, 0},
        {X("'dtype': 'int32', 'value': 1"), "it is int32, but the parameter \"a\"", 0, 1},
        {X("'value': 40000"), "cannot hold 40000", 1, 1},
        {X("'value': 4"), "\"ffts\" is a pointer", 3, 1},
        {FOUR("'fill': 0"), "it is a tensor, but the parameter \"b\"", 1, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *error = bind(rows[i].arguments, parameters + rows[i].first, rows[i].count, words);
        assert_contains(error, rows[i].reason);
    }
}

Test(bundled, every_case_opens)
{
    g_auto(GStrv) operators = aicsim_bundled_operators();
    cr_assert(g_strv_contains((const char *const *)operators, "matmul"));
    for (char **operator_name = operators; *operator_name; operator_name++) {
        char *error = NULL;
        g_auto(GStrv) cases = aicsim_bundled_cases(*operator_name, &error);
        cr_assert_not_null(cases, "%s", error);
        for (char **case_name = cases; *case_name; case_name++) {
            g_autofree char *name = g_strconcat(*operator_name, "/", *case_name, NULL);
            g_autoptr(aicsim_case) definition = aicsim_case_open(name, &error);
            cr_assert_not_null(definition, "%s", error);
        }
    }
}

Test(bundled, a_misspelt_name_gets_the_nearest)
{
    static const char *const rows[][2] = {{"matmull", "did you mean matmul?"},
                                          {"elementwise/gleu", "did you mean gelu?"},
                                          {"absent.json", "absent.json: No such file"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *error = NULL;
        cr_assert_null(aicsim_case_open(rows[i][0], &error));
        assert_contains(error, rows[i][1]);
    }
}

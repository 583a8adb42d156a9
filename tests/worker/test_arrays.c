#include "tests/worker/requests.h"

static const int64_t SHAPE[] = {8, 8};
static const int64_t TRANSPOSED[] = {sizeof(float), 8 * sizeof(float)};

static void count_up(float *values)
{
    for (int i = 0; i < ELEMENTS; i++) {
        values[i] = (float)i;
    }
}

Test(arrays, inputs_and_outputs_stay_in_memory_whatever_their_strides)
{
    float x[ELEMENTS];
    count_up(x);
    g_autoptr(aicsim_request) request = request_with(NULL, NULL);
    cr_assert(aicsim_arrays_put(aicsim_request_inputs(request), "x",
                                &(aicsim_array){x, "float32", 2, SHAPE, TRANSPOSED}, NULL));
    g_autoptr(aicsim_report) report = aicsim_worker_run(NULL, request);
    assert_status(report, AICSIM_OK);
    const aicsim_array *y = aicsim_arrays_get(aicsim_report_outputs(report), "y");
    cr_assert(y->rank == 2 && y->shape[1] == 8);
    for (int i = 0; i < ELEMENTS; i++) {
        cr_assert_eq(((const float *)y->data)[i], 2 * x[i % 8 * 8 + i / 8]);
    }

    cr_assert(aicsim_arrays_put(aicsim_request_expected(request), "y", y, NULL));
    g_autoptr(aicsim_report) matched = aicsim_worker_run(NULL, request);
    assert_contains(aicsim_report_summary(matched), "PASSED");
    cr_assert(
        aicsim_arrays_put(aicsim_request_expected(request), "y", &(aicsim_array){x, "fp32", 2, SHAPE, NULL}, NULL));
    g_autoptr(aicsim_report) mismatched = aicsim_worker_run(NULL, request);
    assert_status(mismatched, AICSIM_MISMATCH);
}

Test(arrays, one_that_does_not_fit_is_refused_by_name)
{
    float x[ELEMENTS] = {0};
    g_autoptr(aicsim_request) request = request_with(NULL, NULL);
    aicsim_arrays *inputs = aicsim_request_inputs(request);
    g_autofree char *error = NULL;
    cr_assert_not(aicsim_arrays_put(inputs, "x", &(aicsim_array){x, "complex64", 1, SHAPE, NULL}, &error));
    assert_contains(error, "\"x\" holds complex64");
    cr_assert(aicsim_arrays_put(inputs, "x", &(aicsim_array){x, "float32", 1, SHAPE, NULL}, NULL));
    g_autoptr(aicsim_report) report = aicsim_worker_run(NULL, request);
    assert_status(report, AICSIM_INVALID);
    assert_contains(aicsim_report_message(report), "\"x\"");
    assert_contains(aicsim_report_message(report), "the array: ");
}

static bool fail_to_answer(void *context, const char *params, const aicsim_arrays *inputs, aicsim_arrays *expected)
{
    (void)context, (void)params, (void)inputs, (void)expected;
    return false;
}

Test(arrays, a_reference_is_called_back_with_the_inputs)
{
    int calls = 0;
    g_autoptr(aicsim_request) right = request_with(NULL, NULL);
    g_autoptr(aicsim_request) wrong = request_with(WORDS("factor=3"), NULL);
    aicsim_request_on_reference(right, double_x, &calls);
    aicsim_request_on_reference(wrong, double_x, &calls);
    g_autoptr(aicsim_report) passed = aicsim_worker_run(NULL, right);
    g_autoptr(aicsim_report) failed = aicsim_worker_run(NULL, wrong);
    assert_contains(aicsim_report_summary(passed), "PASSED");
    assert_status(failed, AICSIM_MISMATCH);
    cr_assert_eq(calls, 2);
    aicsim_request_on_reference(right, fail_to_answer, NULL);
    g_autoptr(aicsim_report) refused = aicsim_worker_run(NULL, right);
    assert_status(refused, AICSIM_INVALID);
}

Test(arrays, a_bare_kernel_takes_its_arguments_in_order_and_fills_an_array)
{
    float x[ELEMENTS];
    float y[ELEMENTS] = {0};
    count_up(x);
    const aicsim_array y_array = {y, "float32", 2, SHAPE, TRANSPOSED};
    aicsim_platform *chip = aicsim_platform_open(NULL, NULL);
    g_autoptr(aicsim_request) request = aicsim_request_of_kernel(DOUBLING "/kernel.c", NULL, 1, chip, NULL, NULL);
    aicsim_platform_destroy(chip);
    cr_assert(
        aicsim_request_add_tensor(request, "x", &(aicsim_array){x, "float32", 2, SHAPE, TRANSPOSED}, false, NULL));
    cr_assert(aicsim_request_add_tensor(request, "y", &y_array, true, NULL));
    aicsim_request_add_scalar(request, "factor", "0.5");
    aicsim_request_add_scalar(request, "repeats", "0x2");
    aicsim_request_add_scalar(request, "habit", "0");
    g_autoptr(aicsim_report) report = aicsim_worker_run(NULL, request);
    assert_status(report, AICSIM_OK);
    cr_assert(aicsim_arrays_copy_out(aicsim_report_outputs(report), "y", &y_array, NULL));
    for (int i = 0; i < ELEMENTS; i++) {
        cr_assert_eq(y[i], x[i] / 2);
    }
    cr_assert_not(aicsim_arrays_copy_out(aicsim_report_outputs(report), "y",
                                         &(aicsim_array){y, "float32", 1, SHAPE, NULL}, NULL));
}

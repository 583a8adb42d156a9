// The ways into L1, and the load that unfolds a feature map.
#include "tests/cpp/cube/stage.h"

static const char file[] = "cube/loads.cpp";

static cJSON *run_load(stage *sides, l1_form form, const uint32_t *fields)
{
    return RUN_ENTRY(file, "into_l1", IN(sides->source), OUT(sides->target),
                     IN_BYTES(fields, MOST_FIELDS * sizeof *fields), SCALAR(form));
}

static void assert_loads(stage *sides, l1_form form, const uint32_t *fields)
{
    g_autoptr(cJSON) report = run_load(sides, form, fields);
    assert_clean(report);
    assert_as_expected(sides);
}

Test(loads, l1_takes_counts_and_bursts)
{
    g_autofree stage *sides = random_stage();
    expect_copied(sides, 0, 0, 48 * sizeof(uint16_t));
    assert_loads(sides, L1_COUNT, FIELDS(48));
    expect_bursts(sides, FIELDS(3, 2, 4, 1));
    assert_loads(sides, L1_BURSTS, FIELDS(3, 2, 4, 1));
}

Test(loads, nd_to_nz_is_as_in_the_pages_figure)
{
    const uint32_t *fields = FIELDS(2, 2, 24, 144, 48, 11, 2, 96);
    g_autofree stage *sides = random_stage();
    expect_nz(sides, fields, sizeof(uint16_t), 32, true);
    assert_loads(sides, L1_NZ, fields);
}

// Libraries copy the rows of a very wide matrix in this way, one by one.
Test(loads, one_row_needs_no_row_strides)
{
    const uint32_t *fields = FIELDS(1, 1, 40, 0, 0, 16, 0, 0);
    g_autofree stage *sides = random_stage();
    expect_nz(sides, fields, sizeof(uint16_t), 32, true);
    assert_loads(sides, L1_NZ, fields);
    g_autoptr(cJSON) two_rows = run_load(sides, L1_NZ, FIELDS(1, 2, 40, 0, 40, 16, 0, 0));
    assert_finding(two_rows, "range", "is 0, but with 2 rows", file, "loads NZ");
}

// The page's figures: four fractals, every other one, upwards from 1 and downwards from 6, with gaps of two.
Test(loads, fractals_step_either_way)
{
    g_autofree stage *upwards = random_stage();
    g_autofree stage *downwards = random_stage();
    for (size_t i = 0; i < 4; i++) {
        expect_copied(upwards, 3 * i * 512, (1 + 2 * i) * 512, 512);
        expect_copied(downwards, 3 * i * 512, (6 - 2 * i) * 512, 512);
    }
    assert_loads(upwards, L1_FRACTALS, FIELDS(1, 4, 2, 2, 0));
    assert_loads(downwards, L1_FRACTALS, FIELDS(6, 4, 2, 2, 1));
}

// The page's figure: five runs of three blocks, five blocks apart.
Test(loads, a_fill_repeats_the_bits_of_its_value)
{
    for (l1_form form = L1_FILL; form <= L1_FILL_FLOATS; form++) {
        uint32_t pattern = form == L1_FILL ? 0x7c017c01 : 0x3fc00000; // a signalling NaN as half, and 1.5f
        g_autofree stage *sides = random_stage();
        for (size_t run = 0; run < 5; run++) {
            for (size_t at = 0; at < 96; at += sizeof pattern) {
                memcpy(sides->expected + run * 256 + at, &pattern, sizeof pattern);
            }
        }
        assert_loads(sides, form, FIELDS(5, 3, 5, 0x7c01));
    }
}

Test(loads, an_overrun_into_free_memory_is_an_error_that_lets_the_run_finish)
{
    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) report = run_load(sides, L1_FILL, FIELDS(1, STAGE_BYTES / 32 + 1, 0, 0x0707));
    const cJSON *finding = assert_finding(report, "bounds", "32 bytes past its end", file, "// fills");
    cr_assert_str_eq(json_text_at(finding, "severity"), "error");
    memset(sides->expected, 7, STAGE_BYTES);
    assert_as_expected(sides);
}

Test(loads, what_the_chip_lacks_is_named)
{
    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) padded = run_load(sides, L1_PADDED, FIELDS(0));
    assert_finding(padded, "range", "no path from GM to A1", file, "// pads");
    g_autoptr(cJSON) to_ub = run_load(sides, L1_TO_UB, FIELDS(0));
    assert_finding(to_ub, "range", "no path from A1 to VECIN", file, "goes to UB");
    g_autoptr(cJSON) newer = run_load(sides, L1_AS_ON_3510, FIELDS(0));
    assert_finding(newer, "unsupported", "no LoadData with LoadData2DParamsV2", file, "is for another chip");
    g_autoptr(cJSON) long_fill = run_load(sides, L1_FILL, FIELDS(1, 32768));
    assert_finding(long_fill, "range", "at most 32767", file, "// fills");
    g_autoptr(cJSON) transposed = run_load(sides, L1_FRACTALS, FIELDS(0, 1, 1, 0, 0, true));
    assert_finding(transposed, "range", "ifTranspose has no effect", file, "loads fractals");
}

// No two of these that could be mistaken for each other are equal.
enum {
    HEIGHT = 7,
    WIDTH = 14,
    PAD_LEFT = 1,
    PAD_RIGHT = 2,
    PAD_TOP = 0,
    PAD_BOTTOM = 1,
    STRIDE_W = 2,
    STRIDE_H = 1,
    FILTER_W = 3,
    FILTER_H = 2,
    DILATION_W = 1,
    DILATION_H = 2,
    PAD_VALUE = 3,
    OUT_WIDTH = (WIDTH + PAD_LEFT + PAD_RIGHT - (FILTER_W - 1) * DILATION_W - 1) / STRIDE_W + 1,
    OUT_HEIGHT = (HEIGHT + PAD_TOP + PAD_BOTTOM - (FILTER_H - 1) * DILATION_H - 1) / STRIDE_H + 1,
};

typedef struct {
    _Float16 map[HEIGHT][WIDTH][CONVOLUTION_CHANNELS];
    _Float16 weights[CONVOLUTION_FILTERS][FILTER_H][FILTER_W][CONVOLUTION_CHANNELS];
} convolution;

static float convolved(const convolution *inputs, int y, int x, int filter)
{
    float sum = 0;
    for (int tap = 0; tap < FILTER_H * FILTER_W; tap++) {
        int row = y * STRIDE_H + tap / FILTER_W * DILATION_H - PAD_TOP;
        int column = x * STRIDE_W + tap % FILTER_W * DILATION_W - PAD_LEFT;
        bool inside = row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH;
        for (int channel = 0; channel < CONVOLUTION_CHANNELS; channel++) {
            float pixel = inside ? (float)inputs->map[row][column][channel] : PAD_VALUE;
            sum += pixel * (float)inputs->weights[filter][tap / FILTER_W][tap % FILTER_W][channel];
        }
    }
    return sum;
}

Test(loads, every_spelling_of_the_3d_load_convolves)
{
    convolution inputs;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t i = 0; i < sizeof inputs / sizeof(_Float16); i++) {
        ((_Float16 *)&inputs)[i] = (_Float16)g_rand_int_range(random, -4, 5);
    }
    const uint32_t fields[] = {
        HEIGHT,   WIDTH,    PAD_LEFT, PAD_RIGHT,  PAD_TOP,    PAD_BOTTOM, STRIDE_W,
        STRIDE_H, FILTER_W, FILTER_H, DILATION_W, DILATION_H, PAD_VALUE,  OUT_HEIGHT * OUT_WIDTH};
    for (convolution_form form = SETS_REGISTERS; form <= REPEATED; form++) {
        float result[OUT_HEIGHT * OUT_WIDTH][CONVOLUTION_FILTERS] = {0};
        g_autoptr(cJSON) report =
            RUN_ENTRY(file, "convolve", IN(inputs.map), IN(inputs.weights), OUT(result), IN(fields), SCALAR(form));
        assert_clean(report);
        for (int pixel = 0; pixel < OUT_HEIGHT * OUT_WIDTH; pixel++) {
            for (int filter = 0; filter < CONVOLUTION_FILTERS; filter++) {
                if (result[pixel][filter] != convolved(&inputs, pixel / OUT_WIDTH, pixel % OUT_WIDTH, filter)) {
                    cr_assert_fail("form %d, pixel %d, filter %d", form, pixel, filter);
                }
            }
        }
    }
}

#include "support/test.h"

#include "formats/text.h"

static bool parse(const char *string, double *number) {
    vb_text text = vb_text_of(string);
    return vb_take_number(&text, number) && vb_is_empty(text);
}

static void numbers_are_as_the_c_library_reads_them(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char string[512];
        double value = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -40, 40)), got;
        int digits = (int)random_between(&seed, 0, 25);
        (void)snprintf(string, sizeof string, i % 2 ? "%.*f" : "%+.*E", digits, value);
        double expected = strtod(string, NULL);
        assert_true(parse(string, &got));
        assert_true(fabs(got - expected) <= (i % 2 && strlen(string) <= 16 ? 0 : 5e-16 * fabs(expected)));
    }
}

static void other_spellings_are_read_or_left(void **state) {
    (void)state;
    static const char *const halves[] = {".5", "0,5", "5.D-1", "0.5,", "5e-0000000000000000000000001"};
    static const char *const non_finite[] = {"nan", "-nan(ind)", "+Infinity", "-1.#IND00", "1e999"};
    static const char *const others[] = {"", "-", ".", "e5", "1e", "1.5.2", "1,2,3", "1,234.5", "0x10", "- 1", "1/2"};
    double number;
    for (size_t i = 0; i < VB_COUNT_OF(halves); i++)
        assert_true(parse(halves[i], &number) && number == 0.5);
    for (size_t i = 0; i < VB_COUNT_OF(non_finite); i++)
        assert_true(parse(non_finite[i], &number) && !isfinite(number));
    for (size_t i = 0; i < VB_COUNT_OF(others); i++)
        assert_false(parse(others[i], &number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_as_the_c_library_reads_them),
        cmocka_unit_test(other_spellings_are_read_or_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Messages, logs and host memory.
#include "support/test.h"

#include "base/memory.h"

static void context_goes_before_the_cause(void **state) {
    (void)state;
    vb_error error = {0};
    assert_false(vb_fail(&error, VB_ERROR_FORMAT, "index %d is past the end", 7));
    assert_false(vb_fail_in(&error, "mesh %d", 2));
    vb_error_prefix(&error, "%s", "100%s.glb");
    assert_int_equal(error.status, VB_ERROR_FORMAT);
    assert_string_equal(error.message, "100%s.glb: mesh 2: index 7 is past the end");
}

static void a_message_is_one_printable_line(void **state) {
    (void)state;
    vb_error error;
    vb_error_set(&error, VB_ERROR_IO, "%s", "a\nb\033[0m\x7F\xC2\x9B caf\xC3\xA9");
    assert_string_equal(error.message, "a?b?[0m??? caf\xC3\xA9");
    vb_error_set(&error, VB_ERROR_IO, "%s", "caf\xE9 \xF0\x9F\x8F\xA0 \xC0\xAF \xED\xA0\x80 \xFF \xE6\x97");
    assert_string_equal(error.message, "caf? \xF0\x9F\x8F\xA0 ?? ??? ? ??");
}

static void a_long_context_leaves_room_for_the_cause(void **state) {
    (void)state;
    vb_error error;
    vb_error_set(&error, VB_ERROR_IO, "the cause");
    vb_error_prefix(&error, "%3000s", "name");
    assert_error(&error, VB_ERROR_IO, ": the cause");
}

static void keep_line(void *user, vb_log_level level, const char *message) {
    snprintf(user, 64, "%d %s", level, message);
}

static void callbacks_and_errors_are_optional(void **state) {
    (void)state;
    char line[64] = "";
    vb_callbacks callbacks = {.log = keep_line, .user = line};
    assert_false(vb_fail(NULL, VB_ERROR_IO, "unheard"));
    assert_false(vb_fail_in(NULL, "unheard"));
    vb_log(NULL, VB_LOG_ERROR, "unheard");
    vb_progress(&callbacks, "unheard", 1, 2);
    vb_log(&callbacks, VB_LOG_WARNING, "%s\t%d", "heard", 1);
    assert_string_equal(line, "1 heard?1");
}

static void arrays_grow_and_survive_a_failure(void **state) {
    (void)state;
    vb_error error;
    VB_ARRAY(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        assert_succeeds(vb_push(&numbers, &error, 3 * i), error);
    assert_false(vb_reserve(&numbers, SIZE_MAX / 2, &error));
    assert_error(&error, VB_ERROR_MEMORY, "out of host memory");
    assert_int_equal(numbers.count, 1000);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(numbers.items[i], 3 * i);
    free(numbers.items);
}

static void nothing_can_be_copied_and_long_text_formatted(void **state) {
    (void)state;
    void *empty = vb_copy(NULL, 0, 8, NULL);
    assert_non_null(empty);
    free(empty);
    char *text = vb_format(NULL, "%5000d", 1);
    assert_int_equal(strlen(text), 5000);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_goes_before_the_cause),
        cmocka_unit_test(a_message_is_one_printable_line),
        cmocka_unit_test(a_long_context_leaves_room_for_the_cause),
        cmocka_unit_test(callbacks_and_errors_are_optional),
        cmocka_unit_test(arrays_grow_and_survive_a_failure),
        cmocka_unit_test(nothing_can_be_copied_and_long_text_formatted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "device/cache.h"
#include "device/launch.h"
#include "support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

START_TEST(exactly_one_device_is_the_default) {
    SideeyeDeviceInfo devices[16];
    int count = 0;
    int defaults = 0;
    ck_assert(!sideeye_list_devices(devices, 16, &count, NULL));
    for (int i = 0; i < count; i++)
        defaults += devices[i].is_default;
    ck_assert_int_eq(defaults, 1);
    ck_assert(usual_device()->info.is_default);
}

START_TEST(the_first_failure_sticks_until_it_is_reported) {
    Buffer buffer = {0};
    SideeyeError error;
    buffer_reserve(usual_device(), &buffer, usual_device()->max_buffer_bytes + 1);
    buffer_reserve(usual_device(), &buffer, 4);
    LAUNCH(usual_device(), "view/no_such_kernel", grid_linear(1), MEMORY(&buffer));
    ck_assert_ptr_null(buffer.memory);
    ck_assert_int_eq(device_finish(usual_device(), &error), SIDEEYE_ERROR_MEMORY);
    ck_assert_ptr_nonnull(strstr(error.message, "allows buffers of"));
    assert_device_ok(usual_device());
}

START_TEST(linear_grids_cover_their_elements_and_stay_narrow) {
    Random random = random_stream(1, 0);
    for (int i = 0; i < 1000; i++) {
        size_t count = 1 + (size_t)random_below(&random, 1 << (1 + i % 30));
        Grid grid = grid_linear(count);
        ck_assert_uint_ge(grid.global[0] * grid.global[1], count);
        ck_assert(grid.global[0] < 65536 && grid.global[1] < 65536);
    }
}

START_TEST(a_damaged_cache_entry_is_a_miss) {
    uint8_t text[] = "compiled code";
    Bytes read;
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    ck_assert(!cache_read(usual_device(), "entry", &read));
    ck_assert(cache_write(usual_device(), "entry", (Bytes){text, sizeof text}));
    ck_assert(cache_read(usual_device(), "entry", &read));
    ck_assert_uint_eq(read.size, sizeof text);
    ck_assert_mem_eq(read.data, text, sizeof text);
    free(read.data);

    glob_t found;
    ck_assert(!glob(scratch_path("cache/sideeye-cl/*/entry"), 0, NULL, &found));
    ck_assert(!file_write(found.gl_pathv[0], text, sizeof text, NULL));
    globfree(&found);
    ck_assert(!cache_read(usual_device(), "entry", &read));
}

Suite *test_suite(void) {
    return suite_of("device", (const TTest *[]){exactly_one_device_is_the_default,
                                                the_first_failure_sticks_until_it_is_reported,
                                                linear_grids_cover_their_elements_and_stay_narrow,
                                                a_damaged_cache_entry_is_a_miss, NULL});
}

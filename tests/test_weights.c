#include "base/file.h"
#include "base/numbers.h"
#include "support.h"
#include "support_nn.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LENGTH_BYTES = 8 };

static Bytes encode(const Weights *weights, WeightsPrecision precision) {
    SideeyeError error;
    Bytes bytes;
    ck_assert_msg(!weights_write(scratch_path("sample"), weights, precision, &error), "%s", error.message);
    ck_assert(!file_read(scratch_path("sample"), SIZE_MAX, &bytes, NULL));
    return bytes;
}

static Bytes sample_file(void) {
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Bytes bytes = encode(&weights, WEIGHTS_F32);
    weights_free(&weights);
    return bytes;
}

static size_t header_length(Bytes file) {
    uint64_t length = 0;
    memcpy(&length, file.data, sizeof length);
    return length;
}

/* Replaces the first `old` in the header, and mends the header's length. */
static void edit_header(Bytes *file, const char *old, const char *new) {
    const uint8_t *found = (const uint8_t *)strstr((const char *)file->data + LENGTH_BYTES, old);
    ck_assert_msg(found, "no %s in the header", old);
    size_t before = (size_t)(found - file->data);
    const uint8_t *rest = found + strlen(old);
    size_t after = (size_t)(file->data + file->size - rest);
    Bytes edited = {malloc(before + strlen(new) + after + 1), before + strlen(new) + after};
    memcpy(edited.data, file->data, before);
    memcpy(stpcpy((char *)edited.data + before, new), rest, after);
    memcpy(edited.data, &(uint64_t){header_length(*file) + edited.size - file->size}, LENGTH_BYTES);
    free(file->data);
    *file = edited;
}

static void assert_refused(Bytes file, const char *cause) {
    Weights weights;
    SideeyeError error;
    ck_assert_msg(weights_parse(file.data, file.size, "x.safetensors", &weights, &error),
                  "accepted despite \"%s\"", cause);
    ck_assert_msg(strstr(error.message, "x.safetensors: ") == error.message && strstr(error.message, cause),
                  "expected \"%s\" in \"%s\"", cause, error.message);
    ck_assert_ptr_null(weights.parameters);
}

START_TEST(weights_and_notes_come_back) {
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    ck_assert(!weights_set_note(&weights, "command", "first", NULL));
    ck_assert(!weights_set_note(&weights, "command", "train \"caf\xc3\xa9\"", NULL));
    for (WeightsPrecision precision = WEIGHTS_F32; precision <= WEIGHTS_F16; precision++) {
        Bytes file = encode(&weights, precision);
        Weights read;
        ck_assert(!weights_parse(file.data, file.size, "sample", &read, NULL));
        ck_assert(architecture_equal(&read.architecture, &SAMPLE_ARCHITECTURE));
        ck_assert(!weights_are_checkpoint(&read));
        ck_assert_int_eq(read.note_count, 1);
        ck_assert_str_eq(weights_note(&read, "command"), "train \"caf\xc3\xa9\"");
        ck_assert_ptr_null(weights_note(&read, "absent"));
        size_t count = weights.graph.parameter_count;
        ck_assert_double_le(relative_error(read.parameters, weights.parameters, count),
                            precision == WEIGHTS_F16 ? 0x1p-11 : 0);
        ck_assert_uint_eq(file.size - LENGTH_BYTES - header_length(file),
                          count * (precision == WEIGHTS_F16 ? 2 : 4));
        read.architecture.layers[3].kernel++;
        ck_assert(!architecture_equal(&read.architecture, &SAMPLE_ARCHITECTURE));
        weights_free(&read);
        free(file.data);
    }
    weights_free(&weights);
}

/* Files already written depend on every byte of this, the checksum included. */
START_TEST(version_1_stays_readable) {
    static const char HEADER[] =
        "{\"__metadata__\":{\"sideeye.version\":\"1\",\"sideeye.checksum\":\"91451fd1bf95be28\",\"sideeye."
        "architecture\":"
        "\"{\\\"model\\\":\\\"m\\\",\\\"inputs\\\":[{\\\"name\\\":\\\"x\\\",\\\"channels\\\":2,"
        "\\\"stride\\\":1}],"
        "\\\"layers\\\":[{\\\"name\\\":\\\"y\\\",\\\"op\\\":\\\"conv\\\",\\\"input\\\":\\\"x\\\","
        "\\\"channels\\\":1,"
        "\\\"kernel\\\":1,\\\"stride\\\":1}]}\"},"
        "\"y.bias\":{\"dtype\":\"F32\",\"shape\":[1],\"data_offsets\":[0,4]},"
        "\"y.weight\":{\"dtype\":\"F16\",\"shape\":[1,2,1,1],\"data_offsets\":[4,8]}}";
    static const uint8_t DATA[] = {0, 0, 0x40, 0x40, 0, 0x3c, 0, 0xb8};
    uint8_t file[LENGTH_BYTES + sizeof HEADER - 1 + sizeof DATA];
    memcpy(file, &(uint64_t){sizeof HEADER - 1}, LENGTH_BYTES);
    memcpy(stpcpy((char *)file + LENGTH_BYTES, HEADER), DATA, sizeof DATA);
    Weights weights;
    SideeyeError error;
    ck_assert_msg(!weights_parse(file, sizeof file, "old", &weights, &error), "%s", error.message);
    ck_assert_double_eq(relative_error(weights.parameters, (float[]){1, -0.5F, 3}, 3), 0);
    weights_free(&weights);
}

START_TEST(initial_weights_follow_the_seed_and_the_gain) {
    Weights first = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Weights again = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Weights other = sample_weights(&SAMPLE_ARCHITECTURE, 2);
    ParameterView view = first.graph.nodes[1].weight;
    ck_assert_mem_eq(first.parameters, again.parameters, first.graph.parameter_count * sizeof(float));
    ck_assert_float_ne(first.parameters[0], other.parameters[0]);
    ck_assert(weights_scale_layer(&again, "residual", 0.5F) && !weights_scale_layer(&again, "absent", 0));
    double squares = 0;
    for (size_t i = view.start; i < view.start + view.count; i++)
        squares += pow(again.parameters[i], 2);
    ck_assert_double_eq_tol(squares / SAMPLE_ARCHITECTURE.layers[1].channels, 0.25, 0.02);
    ck_assert_float_eq(again.parameters[0], first.parameters[0]);
    weights_free(&first);
    weights_free(&again);
    weights_free(&other);
}

#define QUOTED(text) "\\\"" text "\\\""
#define FIELD(key, value) QUOTED(key) ":" value

START_TEST(each_fault_in_a_header_is_named) {
    static const struct {
        const char *old, *new, *cause;
    } EDITS[] = {
        {"version\":\"1", "version\":\"2", "its format is version 2"},
        {"sideeye.version", "version", "not sideeye-cl weights"},
        {"sideeye.architecture", "other", "no valid sideeye.architecture"},
        {"\"sideeye.version\"", "\"sideeye.adam_steps\":\"-1\",\"sideeye.version\"", "not a count"},
        {"\"sideeye.version\"", "\"sideeye.adam_steps\":\"1\",\"sideeye.version\"",
         "\"adam.m.stem.weight\" is missing"},
        {"\"stem.bias\":", "\"stem.bias\";", "header is damaged"},
        {"\"stem.bias\"", "\"stem.other\"", "\"stem.bias\" is missing"},
        {"\"stem.bias\"", "\"extra\":{},\"stem.bias\"", "tensors that its architecture does not"},
        {"F32", "I32", "neither F32 nor F16"},
        {"F32", "F16", "wrong number of bytes"},
        {"[16,3,3,3]", "[3,16,3,3]", "does not have the shape"},
        {"[0,1728]", "[4,1732]", "overlaps"},
        {"[0,1728]", "[-4,1724]", "damaged description"},
        {"[0,1728]", "[9000000000000,9000000001728]", "truncated"},
        {FIELD("kernel", "3"), FIELD("kernel", "4294967299"), "larger than 32"},
        {FIELD("kernel", "2"), FIELD("kernel", "1"), "smaller than its stride"},
        {FIELD("kernel", "3"), FIELD("kernel", "3") "," FIELD("groups", "2"), "groups"},
        {FIELD("channels", "16"), FIELD("channels", "2049"), "1 to 2048"},
        {FIELD("channels", "6"), FIELD("channels", "8"), "twice the channels"},
        {FIELD("stride", "1"), FIELD("stride", "2"), "first input's stride"},
        {FIELD("stride", "2"), FIELD("stride", "3"), "power of two"},
        {FIELD("stride", "2"), FIELD("stride", "4"), "its addend"},
        {FIELD("name", QUOTED("side")), FIELD("name", QUOTED("stem")), "name is taken"},
        {FIELD("input", QUOTED("picture")), FIELD("input", QUOTED("out")), "not an earlier tensor"},
        {FIELD("input", QUOTED("once")), FIELD("input", QUOTED("narrow")), "no later layer reads it"},
        {QUOTED("stem"), QUOTED("a_name_of_more_than_thirty_one_letters"), "invalid name"},
        {QUOTED("leaky"), QUOTED("gelu"), "activation is unknown"},
        {QUOTED("modulate"), QUOTED("attend"), "op is unknown"},
        {QUOTED("inputs") ":[", QUOTED("inputs") ":[1,2,3,", "not a list of 1 to 4"},
    };
    for (int i = 0; i < COUNT_OF(EDITS); i++) {
        Bytes file = sample_file();
        edit_header(&file, EDITS[i].old, EDITS[i].new);
        assert_refused(file, EDITS[i].cause);
        free(file.data);
    }
}

START_TEST(damaged_data_is_refused) {
    Bytes file = sample_file();
    assert_refused((Bytes){file.data, 0}, "empty");
    assert_refused((Bytes){file.data + 1, 100}, "not a safetensors file");
    for (size_t size = LENGTH_BYTES + 1; size < file.size; size += 97)
        assert_refused((Bytes){file.data, size}, "truncated");
    memcpy(file.data + file.size - sizeof(float), &(float){NAN}, sizeof(float));
    assert_refused(file, "do not match its sideeye.checksum");
    edit_header(&file, "sideeye.checksum", "other.checksum");
    assert_refused(file, "\"out.bias\" has a value that is not finite");
    assert_refused((Bytes){file.data, file.size + 1}, "belong to no tensor");
    file.data[LENGTH_BYTES - 1] = 0xff;
    assert_refused(file, "header is larger than the limit");
    free(file.data);
}

START_TEST(a_mutated_file_is_refused_or_has_the_same_parameters) {
    enum { MUTATIONS = 3000 };
    Weights original = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    Bytes file = encode(&original, WEIGHTS_F32);
    Random random = random_stream(3, 0);
    int refusals = 0;
    for (int i = 0; i < MUTATIONS; i++) {
        uint8_t *byte = file.data + random_below(&random, (int)(i % 4 ? header_length(file) : file.size));
        uint8_t kept = *byte;
        *byte ^= (uint8_t)(1 << random_below(&random, 8));
        Weights read;
        SideeyeError error;
        if (weights_parse(file.data, file.size, "x", &read, &error)) {
            ck_assert(strncmp(error.message, "x: ", 3) == 0 && !strchr(error.message, '\n'));
            refusals++;
        } else {
            ck_assert_mem_eq(read.parameters, original.parameters,
                             original.graph.parameter_count * sizeof(float));
        }
        weights_free(&read);
        *byte = kept;
    }
    ck_assert_int_gt(refusals, MUTATIONS * 9 / 10);
    free(file.data);
    weights_free(&original);
}

START_TEST(limits_are_kept) {
    Weights weights;
    SideeyeError error;
    Architecture huge = {
        "huge", {{"in", 2048, 1}}, {{"out", LAYER_CONV, "in", "", "", 2048, 32, 1, ACTIVATION_NONE}}};
    ck_assert(weights_create(&huge, 0, &weights, &error) && strstr(error.message, "parameters"));
    ck_assert(!file_write(scratch_path("huge"), "", 0, NULL) && !truncate(scratch_path("huge"), 1L << 30));
    ck_assert_int_eq(weights_read(scratch_path("huge"), &weights, NULL), SIDEEYE_ERROR_LIMIT);
    ck_assert_int_eq(weights_read(scratch_path("absent"), &weights, NULL), SIDEEYE_ERROR_FILE);

    char text[WEIGHTS_NOTE_SIZE + 1] = {0};
    ck_assert(weights_set_note(&weights, "long", memset(text, 'a', WEIGHTS_NOTE_SIZE), NULL));
    ck_assert(weights_set_note(&weights, "sideeye.version", "2", NULL));
    for (int i = 0; i <= WEIGHTS_MAX_NOTES; i++) {
        snprintf(text, sizeof text, "key%d", i);
        ck_assert_int_eq(weights_set_note(&weights, text, "", NULL),
                         i < WEIGHTS_MAX_NOTES ? SIDEEYE_OK : SIDEEYE_ERROR_LIMIT);
    }
}

START_TEST(values_that_could_not_be_read_back_are_not_written) {
    Weights weights = sample_weights(&SAMPLE_ARCHITECTURE, 1);
    SideeyeError error;
    weights.parameters[0] = 1e5F;
    ck_assert(weights_write(scratch_path("bad"), &weights, WEIGHTS_F16, &error) &&
              strstr(error.message, "too large for F16"));
    weights.parameters[0] = INFINITY;
    ck_assert(weights_write(scratch_path("bad"), &weights, WEIGHTS_F32, &error) &&
              strstr(error.message, "not finite"));
    ck_assert(access(scratch_path("bad"), F_OK) != 0);
    weights_free(&weights);
}

Suite *test_suite(void) {
    return suite_of("weights",
                    (const TTest *[]){weights_and_notes_come_back, version_1_stays_readable,
                                      initial_weights_follow_the_seed_and_the_gain,
                                      each_fault_in_a_header_is_named, damaged_data_is_refused,
                                      a_mutated_file_is_refused_or_has_the_same_parameters, limits_are_kept,
                                      values_that_could_not_be_read_back_are_not_written, NULL});
}

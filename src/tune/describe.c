#include "tune/describe.h"

#include "nn/conv_algorithm.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const CLASS_NAMES[CONV_CLASS_COUNT] = {[CONV_SMALL] = "small",
                                                          [CONV_POINTWISE] = "pointwise",
                                                          [CONV_LARGE] = "large",
                                                          [CONV_LARGE_THIN] = "thin"};

__attribute__((format(printf, 2, 3))) static void add_word(char *text, const char *format, ...) {
    size_t length = strlen(text);
    if (length && length + 1 < SIDEEYE_TUNING_BYTES)
        text[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, SIDEEYE_TUNING_BYTES - length, format, arguments);
    va_end(arguments);
}

void describe_parameters(const Tuning *tuning, char text[SIDEEYE_TUNING_BYTES]) {
    if (tuning->tile_batch)
        add_word(text, "large_batch=%d", tuning->tile_batch);
    if (tuning->thin_tile_batch)
        add_word(text, "thin_batch=%d", tuning->thin_tile_batch);
    for (int i = 0; i < CLBLAST_GEMM_PARAMETERS && tuning->clblast[i].name[0]; i++)
        add_word(text, "%s=%d", tuning->clblast[i].name, tuning->clblast[i].value);
}

void describe_tuning(const Device *device, char text[SIDEEYE_TUNING_BYTES]) {
    Tuning in_use = device->tuning;
    bool is_tuned = false;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        is_tuned |= in_use.backends[kind] != SIDEEYE_GEMM_AUTO;
    add_word(text, is_tuned ? "tuned:" : "untuned:");
    bool any_clblast = false;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++) {
        bool clblast = conv_uses_clblast(device, (ConvClass)kind);
        add_word(text, "%s=%s", CLASS_NAMES[kind], clblast ? "clblast" : "builtin");
        any_clblast |= clblast;
    }
    if (!any_clblast)
        memset(in_use.clblast, 0, sizeof in_use.clblast);
    describe_parameters(&in_use, text);
}

/* A weights file or a checkpoint. */
#include "nn/architecture_json.h"
#include "support.h"
#include "train/checkpoint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_weights(const Weights *weights) {
    for (size_t i = 0; i < weights->graph.parameter_count; i++)
        REQUIRE(isfinite(weights->parameters[i]));
    char *text = architecture_to_json(&weights->architecture, &weights->graph);
    Architecture again;
    REQUIRE(text && !architecture_from_json(text, &again, NULL));
    REQUIRE(architecture_equal(&again, &weights->architecture));
    free(text);
    SideeyeError error;
    int step = -1;
    if (succeeded(checkpoint_step("input", weights, &(Recipe){{"recipe", ""}}, &step, &error), &error))
        REQUIRE(step >= 0);
}

static void parse(Bytes file) {
    Weights weights;
    SideeyeError error;
    if (succeeded(weights_parse(file.data, file.size, "input", &weights, &error), &error))
        check_weights(&weights);
    weights_free(&weights);
}

/* The second try ends the header at the first line feed after it starts, so that it can change in length. */
void fuzz(Bytes input) {
    parse(input);
    uint64_t length = 0;
    if (input.size < sizeof length)
        return;
    const uint8_t *header = input.data + sizeof length;
    const uint8_t *end = memchr(header, '\n', input.size - sizeof length);
    if (!end)
        return;
    length = (uint64_t)(end + 1 - header);
    memcpy(input.data, &length, sizeof length);
    parse(input);
}

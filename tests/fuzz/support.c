#define _GNU_SOURCE // NOLINT: the name is the C library's own

#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT: libFuzzer chose the name

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size);
    REQUIRE(copy);
    fuzz((Bytes){memcpy(copy, data, size), size});
    free(copy);
    return 0;
}

/* Once libFuzzer has closed standard error, the trace of the abort still shows the line. */
void require(bool holds, const char *condition) {
    if (holds)
        return;
    fprintf(stderr, "A promise was broken: %s\n", condition);
    abort();
}

bool succeeded(SideeyeStatus status, const SideeyeError *error) {
    if (status)
        REQUIRE(error->status == status && *error->message && !strchr(error->message, '\n'));
    return !status;
}

void take_words(Bytes *input, char *words[MAX_WORDS + 1]) {
    uint8_t *end = memchr(input->data, '\n', input->size);
    int count = 0;
    if (end) {
        *end = '\0';
        for (char *word = (char *)input->data; word && count < MAX_WORDS;) {
            words[count++] = word;
            word = strchr(word, ' ');
            if (word)
                *word++ = '\0';
        }
        *input = (Bytes){end + 1, input->size - (size_t)(end + 1 - input->data)};
    }
    words[count] = NULL;
}

const char *path_holding(Bytes contents) {
    enum { DESCRIPTOR = 100 }; /* a fixed path keeps runs alike */
    int file = memfd_create("input", 0);
    REQUIRE(write(file, contents.data, contents.size) == (ssize_t)contents.size);
    REQUIRE(dup2(file, DESCRIPTOR) == DESCRIPTOR);
    close(file);
    return "/dev/fd/100";
}

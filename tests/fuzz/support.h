/* Each tests/fuzz/fuzz_NAME.c is a libFuzzer program that defines fuzz(), and starts from seeds/NAME/. */
#ifndef SIDEEYE_TESTS_FUZZ_SUPPORT_H
#define SIDEEYE_TESTS_FUZZ_SUPPORT_H

#include "base/file.h"

#include <stdio.h>

enum { MAX_WORDS = 64 };

/* `input` is a copy that may be changed. It has exactly its size, so a read past its end is caught. */
void fuzz(Bytes input);

/* A promise of the code under test. */
#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *condition);

/* Returns whether `status` is a success. A failure must come with a line that explains it. */
bool succeeded(SideeyeStatus status, const SideeyeError *error);

/* Takes the first line off `input`, and parts it at spaces. `words` ends with NULL. */
void take_words(Bytes *input, char *words[MAX_WORDS + 1]);

/* The path of a file in memory that has these contents, until the next call. */
const char *path_holding(Bytes contents);

#endif

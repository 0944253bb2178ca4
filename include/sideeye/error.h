/* Statuses, errors and the version. Part of sideeye.h, which is the header to include. */
#ifndef SIDEEYE_PUBLIC_ERROR_H
#define SIDEEYE_PUBLIC_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIDEEYE_API __attribute__((visibility("default")))

typedef enum {
    SIDEEYE_OK = 0,
    SIDEEYE_ERROR_ARGUMENT, /* a value that the caller chose is out of range */
    SIDEEYE_ERROR_FILE,     /* the system could not read or write a file */
    SIDEEYE_ERROR_FORMAT,   /* a file is damaged, or of an unsupported kind */
    SIDEEYE_ERROR_LIMIT,    /* an input is past a stated limit */
    SIDEEYE_ERROR_MEMORY,
    SIDEEYE_ERROR_DEVICE,
    SIDEEYE_STOPPED, /* a progress callback asked to stop */
} SideeyeStatus;

typedef struct {
    SideeyeStatus status;
    char message[1024]; /* one line, without a newline */
} SideeyeError;

SIDEEYE_API const char *sideeye_version(void);

#endif

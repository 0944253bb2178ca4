/* Visitors' pictures, in memory only. Safe from any thread. */
#ifndef SIDEEYE_WEB_UPLOADS_H
#define SIDEEYE_WEB_UPLOADS_H

#include "sideeye.h"

#include <pthread.h>

enum {
    KEY_DIGITS = 32, /* hexadecimal */
    MAX_NAME_BYTES = 255,
    MAX_UPLOADS = 128,
    MAX_VISITOR_UPLOADS = 16,
    MAX_UPLOAD_PIXELS = 40000000,
    MAX_STORED_MB = 512,
};

typedef struct {
    char digits[KEY_DIGITS + 1];
} Key;

typedef struct {
    Key id, visitor;
    char name[MAX_NAME_BYTES + 1];
    SideeyeImage image; /* no pixels in a free slot */
    SideeyeImageInfo info;
    /* The rest belongs to the store. */
    int borrowers;
    bool is_removed; /* it goes when the last borrower has finished */
    double last_used;
} Upload;

typedef struct {
    pthread_mutex_t lock;
    Upload slots[MAX_UPLOADS];
} Uploads;

/* Takes over the image, whatever the outcome, and sets the id. Makes room by dropping pictures that have been
 * idle for a while, or fails with SIDEEYE_ERROR_LIMIT. */
SideeyeStatus uploads_add(Uploads *uploads, Upload *upload, SideeyeError *error);

/* NULL unless this visitor has such a picture. */
Upload *uploads_borrow(Uploads *uploads, const Key *visitor, const char *id);

/* Ends a loan. `and_remove` makes it the last. */
void uploads_return(Uploads *uploads, Upload *upload, bool and_remove);

/* Drops what no one has used for a long time. */
void uploads_expire(Uploads *uploads);

#endif

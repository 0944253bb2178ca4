/* What the pages are given, and the page that works from a file. src/web/page/types.d.ts has the layouts.
 * As in jansson, a function that returns JSON gives NULL if memory ran out. */
#ifndef SIDEEYE_DESIGN_PAGE_H
#define SIDEEYE_DESIGN_PAGE_H

#include "base/embedded.h"
#include "tool/scene.h"

#include <jansson.h>

enum {
    PAGE_MAX_SIDE_PX = 16383,   /* WebP's */
    PAGE_MAX_BYTES = 256 << 20, /* of its pictures; browsers stop at twice that */
    PAGE_JSON_FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(7),
};

/* One file: the page, with a gap for its data. */
extern const EmbeddedFile embedded_export[];

/* What no report may be taken for. */
extern const char PAGE_CAVEAT[];

SideeyeStatus page_check_size(const SideeyeImage *image, SideeyeError *error);

/* WebP, which makes a page a quarter of the size that the library's JPEG would. The caller frees `data`. */
SideeyeStatus page_encode(const SideeyeImage *image, char **data, size_t *size, SideeyeError *error);

/* Sets `url` to a data URL of the image, and takes its length from `room`. Fails if there is too little. */
SideeyeStatus page_picture(const SideeyeImage *image, size_t *room, json_t **url, SideeyeError *error);

/* Any bytes, as valid text. */
json_t *page_text(const char *text);

/* The viewing set-up, in one line. */
json_t *page_setup(const Scene *scene);

/* The fixation, the fovea's rim and rings of equal eccentricity. */
json_t *page_gaze(const SideeyeView *view, const SideeyeImage *picture);

/* The whole page around `data`, for the caller to free, or NULL if memory ran out. */
char *page_html(const json_t *data);

#endif

/* Models know only 1x pictures on which distance from the fixation is angle. This makes such a picture of any
 * other, and maps the model's result back. */
#ifndef SIDEEYE_VIEWING_PROJECTION_H
#define SIDEEYE_VIEWING_PROJECTION_H

#include "viewing/warp.h"

/* All zeros is valid and empty. */
typedef struct {
    Picture twin;        /* the picture at 1x */
    double twin_density; /* of the picture that it was made from; zero if it is stale */
    Picture field;       /* the twin by true angle from the fixation */
    Warp outward, back;
    /* For the model: it is given `shown` and `view`, and fills `seen`. */
    const Picture *shown;
    SideeyeView view;
    Picture seen;
} Projection;

/* False if a model can take the picture as it is. */
bool projection_is_needed(const Picture *picture, const SideeyeView *view);

/* Call it whenever the picture changes. */
void projection_forget(Projection *projection);

/* Before and after the model. */
void projection_begin(Device *device, Projection *projection, const Picture *picture,
                      const SideeyeView *view);
void projection_end(Device *device, Projection *projection, const Picture *picture, Picture *glance);

/* After a view by true angles: makes room for any field up to this size. */
void projection_reserve_field(Device *device, Projection *projection, int width, int height);

void projection_release(Projection *projection);

#endif

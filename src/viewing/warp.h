/* The kernels of cl/projection, and the meshes that steer them. */
#ifndef SIDEEYE_VIEWING_WARP_H
#define SIDEEYE_VIEWING_WARP_H

#include "cl/projection/mesh.h"
#include "viewing/view.h"
#include "vision/picture.h"

/* All zeros is valid and empty. Its memory only grows. */
typedef struct {
    Mesh mesh;
    Buffer nodes;
    cl_float2 *host_nodes;
    size_t capacity;
} Warp;

typedef Point PointMap(const void *user, Point point);

/* Samples `map`, from positions in `picture` to positions in `other`, every `step` pixels. */
void warp_plan(Device *device, Warp *warp, const Picture *picture, const Picture *other, int step,
               PointMap *map, const void *user);
void warp_release(Warp *warp);

/* Sizes and fills `twin`. */
void warp_shrink(Device *device, const Picture *picture, double density, Picture *twin);

/* The warp is planned from `field` to `picture`. */
void warp_project(Device *device, const Warp *warp, const Picture *picture, Picture *field);

/* The warp is planned from `picture` to `shown`, of which a model made `seen` with `view`. */
void warp_restore(Device *device, const Warp *warp, const Picture *picture, const Picture *shown,
                  const Picture *seen, const SideeyeView *view, Picture *glance);

#endif

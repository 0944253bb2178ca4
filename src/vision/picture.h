/* An 8-bit RGB picture on the device. */
#ifndef SIDEEYE_VISION_PICTURE_H
#define SIDEEYE_VISION_PICTURE_H

#include "device/buffer.h"

typedef struct {
    Buffer pixels;
    int width, height;
} Picture;

/* Leaves the pixels undefined. */
void picture_resize(Device *device, Picture *picture, int width, int height);
void picture_upload(Device *device, Picture *picture, const SideeyeImage *image);
void picture_download(Device *device, const Picture *picture, uint8_t *pixels);

/* Half the width and height, rounded up. */
void picture_halve(Device *device, const Picture *from, Picture *to);

/* From the fixation to the farthest corner. */
double picture_farthest_px(const Picture *picture, const SideeyeView *view);

#endif

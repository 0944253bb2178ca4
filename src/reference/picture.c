#include "reference/picture.h"

#include <math.h>
#include <stdlib.h>

Field random_picture(Device *device, Random *random, int width, int height, Picture *picture) {
    Field field = field_create(device, width, height, 3);
    SideeyeImage image = {width, height, device_host_alloc(device, field_count(field), 1)};
    for (size_t i = 0; image.pixels && i < field_count(field); i++)
        field.values[i] = image.pixels[i] = (uint8_t)random_bits(random);
    picture_upload(device, picture, &image);
    free(image.pixels);
    return field;
}

double worst_level(Device *device, const Picture *actual, Field expected) {
    uint8_t *pixels = device_host_alloc(device, field_count(expected), 1);
    picture_download(device, actual, pixels);
    double worst = device_ok(device) ? 0 : INFINITY;
    for (size_t i = 0; device_ok(device) && i < field_count(expected); i++)
        worst = fmax(worst, fabs(pixels[i] - fmin(fmax(expected.values[i], 0), UINT8_MAX)));
    free(pixels);
    return worst;
}

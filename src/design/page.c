#include "design/page.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/pixels.h"
#include "tool/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

enum { WEBP_QUALITY = 80, WEBP_FASTEST = 0, RING_POINTS = 72, POINT_BYTES = 24 };

static const double RING_DEGREES[] = {5, 10, 20, 30, 45, 60};
static const char DATA_GAP[] = "\"DATA\"";

const char PAGE_CAVEAT[] =
    "This is a model's account of one glance, and has not been tested on people. It predicts "
    "neither clicks nor whether a hazard is seen.";

SideeyeStatus page_check_size(const SideeyeImage *image, SideeyeError *error) {
    if (image->width > PAGE_MAX_SIDE_PX || image->height > PAGE_MAX_SIDE_PX)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "%dx%d is past the limit of %d px a side for a page: crop it", image->width,
                         image->height, PAGE_MAX_SIDE_PX);
    return SIDEEYE_OK;
}

static int write_to_stream(const uint8_t *data, size_t size, const WebPPicture *picture) {
    return fwrite(data, 1, size, picture->custom_ptr) == size;
}

static bool write_webp(const SideeyeImage *image, FILE *stream) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, WEBP_QUALITY) || !WebPPictureInit(&picture))
        return false;
    config.method = WEBP_FASTEST;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = write_to_stream;
    picture.custom_ptr = stream;
    bool done = WebPPictureImportRGB(&picture, image->pixels, image->width * RGB_BYTES) &&
                WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return done;
}

SideeyeStatus page_encode(const SideeyeImage *image, char **data, size_t *size, SideeyeError *error) {
    *data = NULL;
    if (page_check_size(image, error))
        return error->status;
    FILE *stream = open_memstream(data, size);
    if (!stream)
        return error_out_of_memory(error);
    bool is_encoded = write_webp(image, stream);
    if (fclose(stream) == 0 && is_encoded)
        return SIDEEYE_OK;
    free(*data);
    *data = NULL;
    return error_set(error, SIDEEYE_ERROR_LIMIT, "a picture of %dx%d is too large to encode for a page",
                     image->width, image->height);
}

static json_t *data_url(const uint8_t *data, size_t size) {
    static const char PREFIX[] = "data:image/webp;base64,";
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(sizeof PREFIX + (size + 2) / 3 * 4);
    if (!text)
        return NULL;
    char *end = stpcpy(text, PREFIX);
    for (size_t i = 0; i < size; i += 3) {
        unsigned bits = 0;
        for (size_t byte = i; byte < i + 3; byte++)
            bits = bits << 8 | (byte < size ? data[byte] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            *end++ = (char)(i + digit <= size ? DIGITS[bits >> (18 - 6 * digit) & 63] : '=');
    }
    json_t *url = json_stringn_nocheck(text, (size_t)(end - text));
    free(text);
    return url;
}

SideeyeStatus page_picture(const SideeyeImage *image, size_t *room, json_t **url, SideeyeError *error) {
    char *data = NULL;
    size_t size = 0;
    *url = NULL;
    SideeyeStatus status = page_encode(image, &data, &size, error);
    if (!data)
        return status;
    size_t length = size / 3 * 4;
    if (length <= *room)
        *url = data_url((const uint8_t *)data, size);
    free(data);
    if (length > *room)
        return error_set(error, SIDEEYE_ERROR_LIMIT,
                         "the page would be too large: use fewer views or smaller pictures");
    *room -= length;
    return *url ? SIDEEYE_OK : error_out_of_memory(error);
}

json_t *page_text(const char *text) {
    char *valid = printable(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *page_setup(const Scene *scene) {
    char text[SCENE_DESCRIPTION_BYTES];
    scene_describe(scene, text);
    return json_string(text);
}

/* An SVG path, or an empty one if no part of the ring is near the picture. On a flat screen it is no circle.
 */
static void trace_ring(const SideeyeView *view, const SideeyeImage *picture, double degrees, char *path) {
    char *end = path;
    bool is_joined = false;
    bool is_seen = false;
    for (int i = 0; i <= RING_POINTS; i++) {
        double x = 0;
        double y = 0;
        bool exists = sideeye_view_point(view, degrees, 360.0 * i / RING_POINTS, &x, &y) &&
                      hypot(x, y) < SIDEEYE_MAX_COORDINATE;
        if (exists)
            end += snprintf(end, POINT_BYTES, "%c%.1f %.1f", is_joined ? 'L' : 'M', x, y);
        is_joined = exists;
        is_seen |= exists && x >= 0 && x <= picture->width && y >= 0 && y <= picture->height;
    }
    *(is_seen ? end : path) = 0;
}

json_t *page_gaze(const SideeyeView *view, const SideeyeImage *picture) {
    char path[(RING_POINTS + 1) * POINT_BYTES];
    double fovea_degrees = view->fovea_px / view->pixels_per_degree;
    json_t *rings = json_array();
    for (int i = 0; i < COUNT_OF(RING_DEGREES); i++) {
        trace_ring(view, picture, RING_DEGREES[i], path);
        if (*path && RING_DEGREES[i] > fovea_degrees)
            json_array_append_new(rings, json_pack("{sf ss}", "degrees", RING_DEGREES[i], "path", path));
    }
    trace_ring(view, picture, fovea_degrees, path);
    return json_pack("{sf sf ss so}", "x", view->x, "y", view->y, "fovea", path, "rings", rings);
}

/* With no "<", no name can end the script element that holds the data. */
static int write_escaped(const char *text, size_t size, void *stream) {
    for (const char *bracket = NULL; (bracket = memchr(text, '<', size)); text = bracket + 1) {
        fprintf(stream, "%.*s\\u003c", (int)(bracket - text), text);
        size -= (size_t)(bracket + 1 - text);
    }
    return fwrite(text, 1, size, stream) == size ? 0 : -1;
}

char *page_html(const json_t *data) {
    char *html = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&html, &size);
    if (!stream)
        return NULL;
    const char *shell = embedded_export->data;
    const char *gap = strstr(shell, DATA_GAP);
    fwrite(shell, 1, (size_t)(gap - shell), stream);
    bool is_whole = json_dump_callback(data, write_escaped, stream, PAGE_JSON_FLAGS) == 0 &&
                    fputs(gap + strlen(DATA_GAP), stream) >= 0;
    if (fclose(stream) == 0 && is_whole)
        return html;
    free(html);
    return NULL;
}

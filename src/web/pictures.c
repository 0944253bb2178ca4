/* A visitor's pictures: in, out and away. */
#include "design/page.h"
#include "web/subject.h"

#include <stdio.h>

static SideeyeStatus decode(const Exchange *exchange, const SideeyeDecoding *decoding, Upload *upload,
                            SideeyeError *error) {
    if (sideeye_image_decode_with(exchange->body, exchange->body_bytes, decoding, &upload->image,
                                  &upload->info, error))
        return error->status;
    SideeyeStatus status = page_check_size(&upload->image, error);
    if (status)
        sideeye_image_free(&upload->image);
    return status;
}

Handled route_upload(const Exchange *exchange) {
    SideeyeDecoding decoding = {SIDEEYE_AUTO_BACKGROUND, "picture", MAX_UPLOAD_PIXELS};
    const Option options[] = {{"name", .type = &text_value, .target = &decoding.name}, {0}};
    SideeyeError error;
    if (http_parse_query(exchange, (const Option *[]){options, NULL}, &error))
        return http_fail(exchange, &error);
    Upload upload = {.visitor = exchange->visitor};
    snprintf(upload.name, sizeof upload.name, "%s", decoding.name);
    pthread_mutex_lock(&exchange->site->codec_lock);
    bool is_decoded = !decode(exchange, &decoding, &upload, &error);
    bool is_stored = is_decoded && !uploads_add(&exchange->site->uploads, &upload, &error);
    pthread_mutex_unlock(&exchange->site->codec_lock);
    if (!is_decoded)
        return http_fail(exchange, &error);
    if (!is_stored)
        return http_refuse(exchange, MHD_HTTP_INSUFFICIENT_STORAGE, "%s", error.message);
    return http_send_json(exchange, MHD_HTTP_CREATED,
                          json_pack("{ss si si sf}", "id", upload.id.digits, "width", upload.image.width,
                                    "height", upload.image.height, "density", upload.info.density));
}

/* As the models see it: upright, in sRGB, and over its background. */
Handled route_original(const Exchange *exchange) {
    Subject subject;
    Handled handled = MHD_NO;
    if (!subject_open(&subject, exchange, 1, (const Option *[]){NULL}, &handled))
        return handled;
    char *data = NULL;
    size_t size = 0;
    SideeyeError error;
    pthread_mutex_lock(&exchange->site->codec_lock);
    SideeyeStatus status =
        sideeye_image_encode(&subject.uploads[0]->image, SIDEEYE_JPEG, &data, &size, &error);
    pthread_mutex_unlock(&exchange->site->codec_lock);
    subject_close(&subject, false);
    return status ? http_fail(exchange, &error)
                  : http_send(exchange, MHD_HTTP_OK, "image/jpeg", http_response_of(data, size));
}

Handled route_remove(const Exchange *exchange) {
    Subject subject;
    Handled handled = MHD_NO;
    if (!subject_open(&subject, exchange, 1, (const Option *[]){NULL}, &handled))
        return handled;
    subject_close(&subject, true);
    return http_send_json(exchange, MHD_HTTP_OK, json_object());
}

/* One view of a visitor's picture. */
#include "design/page.h"
#include "web/subject.h"

#include <stdlib.h>

/* The pointer's views are JPEG, which is the quickest; the grid's are WebP, which is small enough to keep and
 * export; a saved view is PNG, with its record. */
#define USE_WORDS "pointer|grid|save"
typedef enum { USE_POINTER, USE_GRID, USE_SAVE } Use;
static const char *const TYPES[] = {
    [USE_POINTER] = "image/jpeg", [USE_GRID] = "image/webp", [USE_SAVE] = "image/png"};

typedef struct {
    const Exchange *exchange;
    Use use;
    Scene scene;
    char *data;
    size_t size;
} Reply;

static bool is_wanted(void *user) {
    return http_is_connected(((const Reply *)user)->exchange->connection);
}

static SideeyeStatus encode(void *user, const SideeyeImage *glance, const char *description,
                            SideeyeError *error) {
    Reply *reply = user;
    if (reply->use == USE_GRID)
        return page_encode(glance, &reply->data, &reply->size, error);
    const SideeyeMetadata metadata = {reply->scene.info.dots_per_inch, description};
    return sideeye_image_encode_with(glance, reply->use == USE_SAVE ? SIDEEYE_PNG : SIDEEYE_JPEG, &metadata,
                                     &reply->data, &reply->size, error);
}

static Response *response_of(const Reply *reply) {
    Response *response = http_response_of(reply->data, reply->size);
    json_t *about = json_pack("{so so}", "gaze", page_gaze(&reply->scene.view, &reply->scene.image), "setup",
                              page_setup(&reply->scene));
    char *text = json_dumps(about, PAGE_JSON_FLAGS);
    if (response && text)
        MHD_add_response_header(response, "Sideeye-View", text);
    free(text);
    json_decref(about);
    return response;
}

Handled route_view(const Exchange *exchange) {
    Reply reply = {.exchange = exchange};
    Viewing viewing;
    ViewingOptions groups = viewing_options(&viewing);
    const Option own[] = {{"use", USE_WORDS, &choice_value, .target = &reply.use}, {0}};
    Subject subject;
    Handled handled = MHD_NO;
    if (!subject_open(&subject, exchange, 1,
                      (const Option *[]){own, groups.at, groups.seed, groups.setup, NULL}, &handled))
        return handled;
    SideeyeError error;
    SideeyeStatus status = subject_scene(subject.uploads[0], &viewing, &reply.scene, &error);
    const Task task = {
        subject.model, &reply.scene.image,     reply.scene.view, reply.use != USE_GRID, is_wanted, encode,
        &reply,        &subject.uploads[0]->id};
    status = status ? status : http_render(exchange, &task, &error);
    subject_close(&subject, false);
    return status ? http_fail(exchange, &error)
                  : http_send(exchange, MHD_HTTP_OK, TYPES[reply.use], response_of(&reply));
}

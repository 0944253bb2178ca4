#include "web/subject.h"

enum { MAX_TABLES = 8 };

static bool parse_picture(const Option *option, const char *id) {
    Subject *subject = option->target;
    if (subject->count == subject->capacity)
        return false;
    Upload *upload = uploads_borrow(&subject->exchange->site->uploads, &subject->exchange->visitor, id);
    if (upload)
        subject->uploads[subject->count++] = upload;
    subject->has_unknown = !upload;
    return upload;
}

static bool parse_model(const Option *option, const char *name) {
    Subject *subject = option->target;
    subject->model = model_named(name);
    return subject->model;
}

static const ValueType picture_value = {parse_picture, NULL, "fewer pictures"};
static const ValueType model_value = {parse_model, NULL, "a model's name"};

bool subject_open(Subject *subject, const Exchange *exchange, int capacity, const Option *const *tables,
                  Handled *handled) {
    *subject = (Subject){.exchange = exchange, .model = named_models, .capacity = capacity};
    const Option own[] = {{"picture", .type = &picture_value, .target = subject},
                          {"model", .type = &model_value, .target = subject},
                          {0}};
    const Option *all[MAX_TABLES + 2] = {own};
    for (int i = 0; i < MAX_TABLES && tables[i]; i++)
        all[i + 1] = tables[i];
    SideeyeError error;
    if (!http_parse_query(exchange, all, &error) && subject->count)
        return true;
    if (subject->has_unknown)
        *handled = http_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such picture: upload it again");
    else if (error.status)
        *handled = http_fail(exchange, &error);
    else
        *handled = http_refuse(exchange, MHD_HTTP_BAD_REQUEST, "say which picture");
    subject_close(subject, false);
    return false;
}

void subject_close(Subject *subject, bool and_remove) {
    while (subject->count)
        uploads_return(&subject->exchange->site->uploads, subject->uploads[--subject->count], and_remove);
}

SideeyeStatus subject_scene(const Upload *upload, const Viewing *viewing, Scene *scene, SideeyeError *error) {
    Viewing own = *viewing;
    if (own.setup.density == 0)
        own.setup.density = upload->info.density;
    SideeyeStatus status = scene_of_size(&own, upload->image.width, upload->image.height, scene, error);
    scene->image = upload->image;
    scene->info = upload->info;
    return status;
}

/* The one device, shared by every request. Views take turns, and the urgent ones go first. */
#ifndef SIDEEYE_WEB_ENGINE_H
#define SIDEEYE_WEB_ENGINE_H

#include "design/models.h"
#include "web/uploads.h"

typedef struct Engine Engine;

typedef struct {
    const NamedModel *model;
    const SideeyeImage *picture;
    SideeyeView view;
    bool is_urgent; /* someone is looking; it stops a background view, which starts again later */
    /* Asked while the view waits and, unless it is urgent and quick, as it goes. False ends it with
     * SIDEEYE_STOPPED. */
    bool (*is_wanted)(void *user);
    /* Called before the glance is freed, so that at most two are in memory. `description` is for
     * SideeyeMetadata. */
    SideeyeStatus (*keep)(void *user, const SideeyeImage *glance, const char *description,
                          SideeyeError *error);
    void *user;
    const Key *picture_id; /* lets a model keep the picture for its next view; may be NULL */
} Task;

/* Also renders a small picture, so that the first visitor does not wait for the compiler. */
SideeyeStatus engine_open(const SideeyeSettings *settings, Engine **handle, SideeyeError *error);
void engine_close(Engine **handle);

/* From any thread. Refuses a view that would hold the device too long or take too much of its memory. */
SideeyeStatus engine_run(Engine *engine, const Task *task, SideeyeError *error);

#endif

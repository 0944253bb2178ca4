/* A picture as the viewing options say that it is seen. */
#ifndef SIDEEYE_TOOL_SCENE_H
#define SIDEEYE_TOOL_SCENE_H

#include "tool/viewing.h"

enum { SCENE_DESCRIPTION_BYTES = 2 * SIDEEYE_DESCRIPTION_BYTES };

typedef struct {
    SideeyeImage image; /* cropped to the viewport */
    SideeyeImageInfo info;
    SideeyeSetup setup; /* with the file's density, unless one was given */
    SideeyeView view;
} Scene;

/* A NULL path is standard input. A failure's message names the file, and leaves nothing to free. Otherwise
 * the caller frees `scene->image`. */
SideeyeStatus scene_read(const Viewing *viewing, const char *path, Scene *scene, SideeyeError *error);

/* For a picture that is not from a file, such as a frame of video: the scene has its size and no pixels. */
SideeyeStatus scene_of_size(const Viewing *viewing, int width, int height, Scene *scene, SideeyeError *error);

/* One line that starts with "assumed", for `report`. */
void scene_describe(const Scene *scene, char text[SCENE_DESCRIPTION_BYTES]);

#endif

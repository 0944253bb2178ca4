/* A contact sheet: pictures of one size in reading order, as many across as down or one more. */
#ifndef SIDEEYE_CLI_RENDER_SHEET_H
#define SIDEEYE_CLI_RENDER_SHEET_H

#include "tool/values.h"

typedef struct {
    SideeyeImage image;
    int columns, gutter_px;
} Sheet;

/* A sheet of one picture has its size. */
Size sheet_size(const SideeyeImage *tile, int count, double density);

/* For `count` pictures of the size of `tile`. The caller frees the image, even after a failure. */
SideeyeStatus sheet_create(const SideeyeImage *tile, int count, double density, Sheet *sheet,
                           SideeyeError *error);
void sheet_place(Sheet *sheet, int index, const SideeyeImage *tile);

#endif

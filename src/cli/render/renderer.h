/* One model on one device, for a subcommand. Failures are reported. */
#ifndef SIDEEYE_CLI_RENDER_RENDERER_H
#define SIDEEYE_CLI_RENDER_RENDERER_H

#include "tool/report.h"

typedef struct {
    SideeyeSettings settings;
    const char *name;
    SideeyeContext *context;
    SideeyeModel *model;
} Renderer;

/* The caller sets the first two fields, and closes it even after a failure. */
Exit renderer_open(Renderer *renderer);
void renderer_close(Renderer *renderer);

#endif

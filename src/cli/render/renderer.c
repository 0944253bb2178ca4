#include "cli/render/renderer.h"

Exit renderer_open(Renderer *renderer) {
    SideeyeError error;
    if (sideeye_open(&renderer->settings, &renderer->context, &error) ||
        sideeye_model_open(renderer->context, renderer->name, &renderer->model, &error))
        return report_error(&error);
    return EXIT_DONE;
}

void renderer_close(Renderer *renderer) {
    sideeye_model_close(&renderer->model);
    sideeye_close(&renderer->context);
}

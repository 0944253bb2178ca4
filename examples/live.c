/* A gaze-contingent display. Standard input stands in for the eye tracker, and standard output for the
 * screen:
 *
 *     printf '100 100\n300 200\n' | example_live picture.png > frames.rgb
 */
#include <sideeye.h>

#include <stdio.h>
#include <stdlib.h>

static bool await_gaze(SideeyeView *view) {
    char line[256];
    if (!fgets(line, sizeof line, stdin))
        return false;
    char *rest = NULL;
    view->x = strtod(line, &rest);
    view->y = strtod(rest, NULL);
    return true;
}

static void show(const SideeyeImage *frame) {
    fwrite(frame->pixels, 3, (size_t)frame->width * (size_t)frame->height, stdout);
    fflush(stdout);
}

static SideeyeStatus run_trial(SideeyeModel *model, const SideeyeImage *picture, SideeyeError *error) {
    // Any buffer of RGB rows will do, such as a mapped texture.
    SideeyeImage frame = {0};
    SideeyeView view = sideeye_default_view(picture->width, picture->height);
    bool failed = sideeye_image_create(picture->width, picture->height, &frame, error) ||
                  sideeye_model_set_picture(model, picture, error) ||
                  sideeye_model_prepare(model, &view, error);

    // From here on nothing is allocated or compiled.
    while (!failed && await_gaze(&view)) {
        failed = sideeye_model_render(model, &view, &frame, error);
        if (!failed)
            show(&frame);
    }
    sideeye_image_free(&frame);
    return failed ? error->status : SIDEEYE_OK;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "Usage: %s PICTURE < GAZES > FRAMES\n", arguments[0]);
        return 2;
    }
    SideeyeImage picture = {0};
    SideeyeContext *context = NULL;
    SideeyeModel *model = NULL;
    SideeyeError error;
    bool failed = sideeye_image_read(arguments[1], &picture, &error) ||
                  sideeye_open(NULL, &context, &error) ||
                  sideeye_model_open(context, "fast", &model, &error) || run_trial(model, &picture, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    sideeye_model_close(&model);
    sideeye_close(&context);
    sideeye_image_free(&picture);
    return failed;
}

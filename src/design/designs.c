/* Gives each design its fixation and regions. */
#include "base/error.h"
#include "design/study.h"
#include "tool/memory.h"

#include <math.h>
#include <string.h>

/* A later box replaces an earlier one of its name. */
static SideeyeStatus add_mark(Design *design, const Mark *mark, SideeyeError *error) {
    int place = 0;
    while (place < design->region_count && strcmp(design->region_names[place], mark->name) != 0)
        place++;
    if (place == SIDEEYE_MAX_REGIONS)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "a design may have up to %d regions",
                         SIDEEYE_MAX_REGIONS);
    design->region_count += place == design->region_count;
    memcpy(design->region_names[place], mark->name, sizeof mark->name);
    design->regions[place] = mark->box;
    return SIDEEYE_OK;
}

static SideeyeStatus add_marks(Design *design, const Request *request, int owner, SideeyeError *error) {
    for (const Mark *mark = request->marks; mark < request->marks + request->mark_count; mark++)
        if (mark->design == owner && add_mark(design, mark, error))
            return error->status;
    return SIDEEYE_OK;
}

static int last_design_named(const Request *request) {
    int last = 0;
    for (int i = 0; i < MAX_DESIGNS; i++)
        last = request->has_own_at[i] ? i : last;
    for (int i = 0; i < request->mark_count; i++)
        last = request->marks[i].design > last ? request->marks[i].design : last;
    return last;
}

SideeyeStatus arrange_designs(Study *study, const Source *sources, int count, SideeyeError *error) {
    const Request *request = study->request;
    if (last_design_named(request) >= count)
        return error_set(error, SIDEEYE_ERROR_ARGUMENT, "there is no design %c: the last is %c",
                         design_letter(last_design_named(request)), design_letter(count - 1));
    study->kind = "compare";
    study->designs = allocate_zeroed((size_t)count, sizeof *study->designs);
    study->count = count;
    for (int i = 0; i < count; i++) {
        Design *design = &study->designs[i];
        *design = (Design){.letter = design_letter(i), .name = sources[i].name, .scene = sources[i].scene};
        SideeyeView *view = &design->scene.view;
        if (request->has_own_at[i])
            view_fixate(view, request->own_at[i], design->scene.image.width, design->scene.image.height);
        if (!(fabs(view->x) <= SIDEEYE_MAX_COORDINATE && fabs(view->y) <= SIDEEYE_MAX_COORDINATE))
            return error_set(error, SIDEEYE_ERROR_ARGUMENT, "the fixation of %c is too far from its picture",
                             design->letter);
        if (add_marks(design, request, EVERY_DESIGN, error) || add_marks(design, request, i, error))
            return error->status;
    }
    return SIDEEYE_OK;
}

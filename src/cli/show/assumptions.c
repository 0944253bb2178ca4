#include "cli/show/assumptions.h"

#include <string.h>

void assumptions_report(Assumptions *assumptions, const Scene *scene, const char *name) {
    char line[SCENE_DESCRIPTION_BYTES];
    scene_describe(scene, line);
    for (int i = 0; i < assumptions->count; i++)
        if (strcmp(line, assumptions->said[i]) == 0)
            return;
    if (assumptions->count < MAX_ASSUMPTIONS) {
        memcpy(assumptions->said[assumptions->count++], line, sizeof line);
        report("%s%s%s", name ? name : "", name ? ": " : "", line);
    } else if (!assumptions->has_overflowed) {
        assumptions->has_overflowed = true;
        report("assumed yet other figures for later pictures: see each output's metadata");
    }
}

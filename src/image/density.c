/* Whether a file is a 2x or 3x screenshot. */
#include "base/numbers.h"
#include "image/raster.h"

#include <math.h>
#include <string.h>

enum { MAC_DOTS_PER_INCH = 72, WINDOWS_DOTS_PER_INCH = 96 };

static const struct {
    int density;
    const char *tag;
} DENSITIES[] = {{2, "@2x"}, {3, "@3x"}};

static bool is_tagged(const char *path, const char *tag) {
    const char *found = path ? strrchr(path, '@') : NULL;
    return found && !strchr(found, '/') && strncmp(found, tag, strlen(tag)) == 0;
}

/* Any other figure, such as a scan's 300, is about paper. */
static bool has_screen_dots(const Raster *raster, int density) {
    long dots = lround(raster->dots_per_inch);
    return raster->may_be_screenshot &&
           (dots == density * MAC_DOTS_PER_INCH || dots == density * WINDOWS_DOTS_PER_INCH);
}

void raster_find_density(const Raster *raster, const char *name, SideeyeImageInfo *info) {
    info->density = 1;
    info->dots_per_inch = raster->dots_per_inch <= MAX_DOTS_PER_INCH ? raster->dots_per_inch : 0;
    for (int i = 0; i < COUNT_OF(DENSITIES); i++) {
        int density = DENSITIES[i].density;
        if (has_screen_dots(raster, density))
            info->density = density;
        if (is_tagged(name, DENSITIES[i].tag)) { // the name was chosen, so it has the last word
            if (info->density != density)
                info->dots_per_inch = density * MAC_DOTS_PER_INCH;
            info->density = density;
            return;
        }
    }
}

/* What to compare, as options. The command and the server parse the same tables. */
#ifndef SIDEEYE_DESIGN_REQUEST_H
#define SIDEEYE_DESIGN_REQUEST_H

#include "sideeye.h"
#include "tool/viewing.h"

enum {
    MAX_DESIGNS = 26, /* one for each letter */
    MAX_REGION_NAME_BYTES = 80,
    MAX_ECCENTRICITIES = 8,
    EVERY_DESIGN = -1,
    MAP_NOT_GIVEN = -1,
};

typedef struct {
    int design; /* or EVERY_DESIGN */
    char name[MAX_REGION_NAME_BYTES + 1];
    SideeyeRegion box;
} Mark;

typedef struct {
    Viewing viewing;
    int seeds;
    /* For designs. */
    Position own_at[MAX_DESIGNS];
    bool has_own_at[MAX_DESIGNS];
    Mark marks[MAX_DESIGNS * SIDEEYE_MAX_REGIONS];
    int mark_count;
    Size map; /* zeros for none; its width may be MAP_NOT_GIVEN */
    /* For logos. */
    double logo_degrees;
    double eccentricities[MAX_ECCENTRICITIES];
    int eccentricity_count;
} Request;

typedef struct {
    ViewingOptions viewing;
    Option seeds[2], designs[4], logos[3];
} RequestOptions;

/* Sets `request` to the defaults, and returns the options that change it. */
RequestOptions request_options(Request *request);

static inline char design_letter(int design) {
    return (char)('A' + design);
}

#endif

#include "reference/disarray.h"

#include "base/numbers.h"
#include "cl/view/disarray.h"

#include <math.h>
#include <string.h>

Sample reference_look(Sample texture) {
    float tensor[3];
    for (int moment = XX; moment <= XY; moment++)
        tensor[moment] = texture.at[FINE + moment] + texture.at[COARSE + moment];
    float energy = tensor[XX] + tensor[YY] + GUIDE_ENERGY_FLOOR;
    return (Sample){
        {texture.at[RED], texture.at[GREEN],
         texture.at[BLUE], [CONTRAST] = hypotf(sqrtf(reference_variance(texture)), GUIDE_CONTRAST_FLOOR),
         [COS_TWICE] = (tensor[XX] - tensor[YY]) / energy, [SIN_TWICE] = 2 * tensor[XY] / energy,
         [STRENGTH] = sqrtf(energy)}};
}

float reference_corners(Sample texture) {
    float edge = powf(reference_look(texture).at[STRENGTH], 2) /
                 (texture.at[FINE + MAGNITUDE] + texture.at[COARSE + MAGNITUDE] + GUIDE_ENERGY_FLOOR);
    return texture.at[CORNER] / (2 * edge * edge);
}

static int line_run(Field cells, int x, int y, int step_x, int step_y, int most) {
    int along = FINE + (step_x ? XX : YY);
    int across = FINE + (step_x ? YY : XX);
    for (int run = 0; run < most; run++) {
        const float *last = field_at(cells, x + run * step_x, y + run * step_y);
        const float *next = field_at(cells, x + (run + 1) * step_x, y + (run + 1) * step_y);
        float ratio = run ? LINE_ENERGY_RATIO : LINE_CORNER_ENERGY_RATIO;
        if (next[across] < LINE_ENERGY_FLOOR || next[along] > LINE_STRAY_ENERGY * next[across] ||
            fmaxf(last[across], next[across]) > ratio * fminf(last[across], next[across]))
            return run;
    }
    return most;
}

static int cells_in(const Ring *ring, float length_px) {
    return (int)fmaxf(LINE_SHORTEST_PX(ring->octave), length_px) / TEXTURE_CELL_PX;
}

static LineKind line_kind(Field cells, const Ring *ring, int x, int y, float eccentricity) {
    const float *own = field_at(cells, x, y);
    bool is_hairline = own[FINE + XX] + own[FINE + YY] > own[COARSE + XX] + own[COARSE + YY];
    int enough = cells_in(ring, LINE_LONG_ECCENTRICITIES * eccentricity);
    int run = max_int(line_run(cells, x, y, 1, 0, enough) + line_run(cells, x, y, -1, 0, enough),
                      line_run(cells, x, y, 0, 1, enough) + line_run(cells, x, y, 0, -1, enough));
    if (run >= enough)
        return LINE_LONG;
    if (is_hairline)
        return run >= cells_in(ring, 0) ? LINE_HAIR : LINE_NONE;
    return run >= cells_in(ring, LINE_LENGTH_ECCENTRICITIES * eccentricity) ? LINE_EDGE : LINE_NONE;
}

Field reference_guide(Device *device, const ReferenceTexture *texture, const Ring *ring) {
    Field cells = texture->levels[0];
    Field guide = field_create(device, cells.width, cells.height, GUIDE_CHANNELS);
    for (int row = 0; guide.values && row < guide.height; row++)
        for (int column = 0; column < guide.width; column++) {
            float x = ((float)column + 0.5F) * TEXTURE_CELL_PX;
            float y = ((float)row + 0.5F) * TEXTURE_CELL_PX;
            float eccentricity = reference_eccentricity(ring, x, y);
            Sample look = reference_look(reference_texture_around(
                texture, x, y, GUIDE_SIGMA_PX + GUIDE_SIGMA_ECCENTRICITIES * eccentricity));
            look.at[ON_LINE] = (float)line_kind(cells, ring, column, row, eccentricity);
            memcpy(field_at(guide, column, row), look.at, GUIDE_CHANNELS * sizeof(float));
        }
    return guide;
}

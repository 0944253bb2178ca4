#include "reference/disarray.h"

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
            look.at[ON_LINE] = (float)reference_anchor(texture, ring, column, row, eccentricity);
            memcpy(field_at(guide, column, row), look.at, GUIDE_CHANNELS * sizeof(float));
        }
    return guide;
}

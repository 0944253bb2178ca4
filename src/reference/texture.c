#include "reference/texture.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    float moments[4], checker;
} Gradients;

/* The mean of a square of pixels, as one mix of red, green and blue. */
static float block(Field window, int left, int top, int side, const float mix[3]) {
    float sum = 0;
    for (int i = 0; i < side * side; i++)
        for (int channel = 0; channel < 3; channel++)
            sum += mix[channel] * field_at(window, left + i % side, top + i / side)[channel];
    return sum / (float)(side * side);
}

/* Between blocks of this side, at each of their places in a cell. */
static Gradients gradients(Field window, int left, int top, int side, const float mix[3]) {
    Gradients mean = {{0}, 0};
    float share = (float)(side * side) / (TEXTURE_CELL_PX * TEXTURE_CELL_PX);
    for (int y = top; y < top + TEXTURE_CELL_PX; y += side)
        for (int x = left; x < left + TEXTURE_CELL_PX; x += side) {
            float a = block(window, x, y, side, mix);
            float b = block(window, x + side, y, side, mix);
            float c = block(window, x, y + side, side, mix);
            float d = block(window, x + side, y + side, side, mix);
            float across = (b - a + d - c) / 2;
            float down = (c - a + d - b) / 2;
            mean.moments[XX] += share * across * across;
            mean.moments[YY] += share * down * down;
            mean.moments[XY] += share * across * down;
            mean.moments[MAGNITUDE] += share * hypotf(across, down);
            mean.checker += share * powf((a - b - c + d) / 2, 2);
        }
    return mean;
}

static float corner_energy(const float *m) {
    return (m[XX] + m[YY] - hypotf(m[XX] - m[YY], 2 * m[XY])) / 2;
}

static void describe_cell(Field window, int left, int top, float *cell) {
    static const float grey[3] = {1 / 3.0F, 1 / 3.0F, 1 / 3.0F};
    static const float opponents[2][3] = {{0.5F, 0, -0.5F}, {1 / 3.0F, -2 / 3.0F, 1 / 3.0F}};
    const int pixels = TEXTURE_CELL_PX * TEXTURE_CELL_PX;
    for (int i = 0; i < pixels; i++)
        for (int channel = RED; channel <= BLUE; channel++) {
            float value = field_at(window, left + i % TEXTURE_CELL_PX, top + i / TEXTURE_CELL_PX)[channel];
            cell[channel] += value / (float)pixels;
            cell[SQUARES] += value * value / (float)(3 * pixels);
        }
    Gradients fine = gradients(window, left, top, 1, grey);
    Gradients coarse = gradients(window, left - 1, top - 1, 2, grey);
    for (int i = XX; i <= MAGNITUDE; i++) {
        cell[FINE + i] = fine.moments[i];
        cell[COARSE + i] = coarse.moments[i];
    }
    cell[CHECKER] = fine.checker;
    for (int i = 0; i < 2; i++) {
        Gradients colour = gradients(window, left - 1, top - 1, 2, opponents[i]);
        cell[RED_BLUE + i] = colour.moments[XX] + colour.moments[YY];
    }
    cell[CORNER] = corner_energy(fine.moments) + corner_energy(coarse.moments);
}

ReferenceTexture reference_texture(Device *device, Field window) {
    ReferenceTexture texture;
    Field cells = field_create(device, divide_up(window.width, TEXTURE_CELL_PX),
                               divide_up(window.height, TEXTURE_CELL_PX), TEXTURE_CHANNELS);
    for (int y = 0; cells.values && y < cells.height; y++)
        for (int x = 0; x < cells.width; x++)
            describe_cell(window, x * TEXTURE_CELL_PX, y * TEXTURE_CELL_PX, field_at(cells, x, y));
    texture.levels[0] = cells;
    for (int level = 1; level < TEXTURE_LEVELS; level++)
        texture.levels[level] = field_halve(device, texture.levels[level - 1]);
    return texture;
}

void reference_texture_free(ReferenceTexture *texture) {
    for (int level = 0; level < TEXTURE_LEVELS; level++)
        free(texture->levels[level].values);
}

Sample reference_texture_at(const ReferenceTexture *texture, int level, float x, float y) {
    float cell_px = (float)(TEXTURE_CELL_PX << level);
    return field_bilinear(texture->levels[level], x / cell_px, y / cell_px);
}

Sample reference_texture_around(const ReferenceTexture *texture, float x, float y, float sigma) {
    int level = (int)fminf(log2f(fmaxf(1, sigma / TEXTURE_FINEST_SIGMA_PX)), TEXTURE_LEVELS - 2);
    float own_sigma = ldexpf(TEXTURE_FINEST_SIGMA_PX, level);
    Sample mixed = reference_texture_at(texture, level, x, y);
    Sample coarser = reference_texture_at(texture, level + 1, x, y);
    for (int i = 0; i < TEXTURE_CHANNELS; i++)
        mixed.at[i] += (coarser.at[i] - mixed.at[i]) * reference_ramp(sigma, own_sigma, 2 * own_sigma);
    return mixed;
}

float reference_variance(Sample texture) {
    const float *t = texture.at;
    return fmaxf(0, t[SQUARES] - (t[RED] * t[RED] + t[GREEN] * t[GREEN] + t[BLUE] * t[BLUE]) / 3);
}

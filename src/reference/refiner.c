#include "reference/refiner.h"

#include "reference/disarray.h"

#include <math.h>

static float *block_pixel(Field blocks, int x, int y) {
    return field_at(blocks, x / 2, y / 2) + 4 * (y % 2 * 2 + x % 2);
}

static void limit_block(Field window, int left, int top, float contrast, float onset, float *limits) {
    float range = 0;
    for (int channel = RED; channel <= BLUE; channel++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (int i = 0; i < 16; i++) {
            low = fminf(low, field_at(window, left + i % 4, top + i / 4)[channel]);
            high = fmaxf(high, field_at(window, left + i % 4, top + i / 4)[channel]);
        }
        limits[LIMIT_LOW + channel] = low;
        limits[LIMIT_HIGH + channel] = high;
        range += (high - low) / 3;
    }
    limits[LIMIT_GAIN] = onset * fminf(contrast, REFINER_MAX_GAIN_RANGES * range);
}

void reference_blocks(Field shuffled, const ReferenceTexture *texture, const Ring *ring, Field blocks,
                      Field limits) {
    for (int y = 0; y < shuffled.height; y++)
        for (int x = 0; x < shuffled.width; x++) {
            int middle_x = x | 1;
            int middle_y = y | 1;
            Sample around =
                reference_texture_at(texture, REFINER_CONTEXT_LEVEL, (float)middle_x, (float)middle_y);
            float contrast = hypotf(sqrtf(reference_variance(around)), REFINER_CONTRAST_FLOOR);
            const float *pixel = field_at(shuffled, x, y);
            float *input = block_pixel(blocks, x, y);
            for (int channel = RED; channel <= BLUE; channel++)
                input[channel] = (pixel[channel] - around.at[channel]) / contrast;
            int seams = 0;
            for (int side = -1; side <= 1; side += 2)
                seams += (field_at(shuffled, x + side, y)[3] != pixel[3]) +
                         (field_at(shuffled, x, y + side)[3] != pixel[3]);
            input[3] = (float)seams / 2;
            float eccentricity = reference_eccentricity(ring, (float)middle_x, (float)middle_y);
            limit_block(shuffled, middle_x - 2, middle_y - 2, contrast,
                        reference_ramp(eccentricity, 0, REFINER_ONSET_PX), field_at(limits, x / 2, y / 2));
        }
}

void reference_apply(Field shuffled, Field changes, Field limits, Field refined) {
    for (int y = 0; y < shuffled.height; y++)
        for (int x = 0; x < shuffled.width; x++)
            for (int channel = RED; channel <= BLUE; channel++) {
                const float *limit = field_at(limits, x / 2, y / 2);
                float value = field_at(shuffled, x, y)[channel] +
                              limit[LIMIT_GAIN] * block_pixel(changes, x, y)[channel];
                field_at(refined, x, y)[channel] =
                    fminf(fmaxf(value, limit[LIMIT_LOW + channel]), limit[LIMIT_HIGH + channel]);
            }
}

static Sample deficit(Sample wanted, Sample got) {
    const float floor = REFINER_CONTRAST_FLOOR * REFINER_CONTRAST_FLOOR;
    wanted.at[SQUARES] = reference_variance(wanted);
    got.at[SQUARES] = reference_variance(got);
    float sum[TEXTURE_CHANNELS];
    for (int i = 0; i < TEXTURE_CHANNELS; i++)
        sum[i] = wanted.at[i] + got.at[i];
    float variance = sum[SQUARES] + 2 * floor;
    float fine = sum[FINE + XX] + sum[FINE + YY] + floor / 2;
    float coarse = sum[COARSE + XX] + sum[COARSE + YY] + floor;
    Sample result = {{sqrtf(variance), sqrtf(variance), sqrtf(variance), variance, fine, fine, fine,
                      sqrtf(fine), coarse, coarse, coarse, sqrtf(coarse), sum[CHECKER] + floor / 8,
                      sum[RED_BLUE] + floor, sum[MAGENTA_GREEN] + floor, 2 * sum[CORNER] + floor / 2}};
    for (int i = 0; i < TEXTURE_CHANNELS; i++)
        result.at[i] = SUMMARY_GAIN * (wanted.at[i] - got.at[i]) / result.at[i];
    return result;
}

Sample reference_summary(const ReferenceTexture *wanted, const ReferenceTexture *got, const Ring *ring,
                         int column, int row, SummaryPart part) {
    float x = ((float)column + 0.5F) * REFINER_SUMMARY_PX;
    float y = ((float)row + 0.5F) * REFINER_SUMMARY_PX;
    float eccentricity = fminf(reference_eccentricity(ring, x, y), RING_END_PX);
    static const float SIGMAS[SUMMARY_PARTS] = {SUMMARY_NEAR_SIGMA_ECCENTRICITIES,
                                                SUMMARY_WIDE_SIGMA_ECCENTRICITIES,
                                                SUMMARY_BROAD_SIGMA_ECCENTRICITIES};
    float unit = part == SUMMARY_BROAD ? TEXTURE_CELL_PX : 1;
    float sigma = eccentricity * SIGMAS[part] / unit;
    Sample here = reference_texture_around(got, x / unit, y / unit, sigma);
    float source_x = part == SUMMARY_WIDE ? x : x + reference_warp_shift(ring, (int)x, 0);
    float source_y = part == SUMMARY_WIDE ? y : y + reference_warp_shift(ring, (int)y, 1);
    Sample summary = deficit(reference_texture_around(wanted, source_x / unit, source_y / unit, sigma), here);
    if (part == SUMMARY_NEAR) {
        float contrast = sqrtf(reference_variance(here));
        summary.at[RED_BLUE] = 4 * eccentricity / RING_END_PX - 2;
        summary.at[MAGENTA_GREEN] = 3 * contrast / (contrast + 4 * REFINER_CONTRAST_FLOOR) - 1.5F;
        summary.at[CORNER] = here.at[RED] + here.at[GREEN] + here.at[BLUE] - 1.5F;
    }
    return summary;
}

#include "reference/refiner.h"

#include "cl/view/refiner.h"

#include <math.h>

static float *block_pixel(Field blocks, int x, int y) {
    return field_at(blocks, x / 2, y / 2) + 4 * (y % 2 * 2 + x % 2);
}

static float deviation_of_4x4(Field window, int left, int top) {
    double variance = 0;
    for (int channel = RED; channel <= BLUE; channel++) {
        double mean = 0;
        for (int i = 0; i < 16; i++) {
            double value = field_at(window, left + i % 4, top + i / 4)[channel];
            mean += value / 16;
            variance += value * value / 16;
        }
        variance -= mean * mean;
    }
    return (float)sqrt(fmax(0, variance / 3));
}

void reference_blocks(Field shuffled, const ReferenceTexture *texture, const Ring *ring, Field blocks,
                      Field gains) {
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
            *field_at(gains, x / 2, y / 2) =
                fminf(contrast,
                      REFINER_MAX_GAIN_CONTRASTS * deviation_of_4x4(shuffled, middle_x - 2, middle_y - 2)) *
                reference_ramp(reference_eccentricity(ring, (float)middle_x, (float)middle_y), 0,
                               REFINER_ONSET_PX);
        }
}

void reference_apply(Field shuffled, Field changes, Field gains, Field refined) {
    for (int y = 0; y < shuffled.height; y++)
        for (int x = 0; x < shuffled.width; x++)
            for (int channel = RED; channel <= BLUE; channel++)
                field_at(refined, x, y)[channel] =
                    reference_ramp(field_at(shuffled, x, y)[channel] +
                                       *field_at(gains, x / 2, y / 2) * block_pixel(changes, x, y)[channel],
                                   0, 1);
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
                         int column, int row, bool wide) {
    float x = ((float)column + 0.5F) * REFINER_SUMMARY_PX;
    float y = ((float)row + 0.5F) * REFINER_SUMMARY_PX;
    float eccentricity = fminf(reference_eccentricity(ring, x, y), RING_END_PX);
    float sigma =
        eccentricity * (wide ? SUMMARY_WIDE_SIGMA_ECCENTRICITIES : SUMMARY_NEAR_SIGMA_ECCENTRICITIES);
    Sample here = reference_texture_around(got, x, y, sigma);
    Sample summary = deficit(reference_texture_around(wanted, x, y, sigma), here);
    if (!wide) {
        float contrast = sqrtf(reference_variance(here));
        summary.at[RED_BLUE] = 4 * eccentricity / RING_END_PX - 2;
        summary.at[MAGENTA_GREEN] = 3 * contrast / (contrast + 4 * REFINER_CONTRAST_FLOOR) - 1.5F;
        summary.at[CORNER] = here.at[RED] + here.at[GREEN] + here.at[BLUE] - 1.5F;
    }
    return summary;
}

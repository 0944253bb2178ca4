/* Opponent colours: luminance, red-blue and magenta-green, all zero at mid-grey. */

#define LUMINANCE ((float4)(1, 1, 1, 0) / 3)
#define RED_BLUE ((float4)(1, 0, -1, 0) * 0.4082482905f)      /* 1 / sqrt(6) */
#define MAGENTA_GREEN ((float4)(1, -2, 1, 0) * 0.2357022604f) /* 1 / sqrt(18) */

static inline float4 opponent_of(float4 rgb) {
    return (rgb.x - 0.5f) * (float4)(LUMINANCE.x, RED_BLUE.x, MAGENTA_GREEN.x, 0) +
           (rgb.y - 0.5f) * (float4)(LUMINANCE.y, RED_BLUE.y, MAGENTA_GREEN.y, 0) +
           (rgb.z - 0.5f) * (float4)(LUMINANCE.z, RED_BLUE.z, MAGENTA_GREEN.z, 0);
}

/* The change of RGB that makes this change of opponent colour. */
static inline float4 rgb_change(float4 opponent) {
    return 3 * (opponent.x * LUMINANCE + opponent.y * RED_BLUE + opponent.z * MAGENTA_GREEN);
}

/* The gradient through a clip to [0, 1]. A clipped value has none, but it is let through where it leads back
 * into range, or a network could never learn its way out. */
static inline float4 through_clipping(float4 clipped, float4 slope) {
    return (clipped <= 0 && slope > 0) || (clipped >= 1 && slope < 0) ? (float4)0 : slope;
}

/* The gradient through a clip to [low, high]. A clipped value has none, but it is let through where it leads
 * back into range, or a network could never learn its way out. */
static inline float4 through_clipping(float4 clipped, float4 low, float4 high, float4 slope) {
    return (clipped <= low && slope > 0) || (clipped >= high && slope < 0) ? (float4)0 : slope;
}

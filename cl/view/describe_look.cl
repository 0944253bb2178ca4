/* What the disarray reads from a texture map's cell, or from a sum of cells. */

static inline float floored_contrast(float16 texture) {
    return sqrt(texture_variance(texture) + GUIDE_CONTRAST_FLOOR * GUIDE_CONTRAST_FLOOR);
}

/* The doubled angle, then the energy. At the coarse scale alone, small text would pass for a contour. */
static inline float3 orientation_of(float16 texture) {
    float3 tensor = texture.s456 + texture.s89a;
    float energy = tensor.x + tensor.y + GUIDE_ENERGY_FLOOR;
    return (float3)((tensor.x - tensor.y) / energy, 2 * tensor.z / energy, energy);
}

/* About how many corners there are in a sum of cells. The texture map counts each at two scales. */
static inline float corner_count(float16 texture) {
    // Mean energy over mean magnitude is the height of the edges, however much blank space lies between them.
    float edge = orientation_of(texture).z / (texture.s7 + texture.sb + GUIDE_ENERGY_FLOOR);
    return texture.sf / (2 * edge * edge);
}

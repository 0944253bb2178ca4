/* A picture is three bytes a pixel. */
static inline void picture_store(global uchar *picture, int index, float4 levels) {
    int4 rounded = convert_int4(levels + 0.5f);
    rounded = WITHIN(rounded, (int4)0, (int4)255);
    picture[3 * index] = rounded.x;
    picture[3 * index + 1] = rounded.y;
    picture[3 * index + 2] = rounded.z;
}

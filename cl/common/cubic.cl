/* Catmull-Rom's weights, for scalars and vectors alike: at a distance of up to one, and from one to two. */
#define CUBIC_NEAR(t) ((1.5f * (t)-2.5f) * (t) * (t) + 1)
#define CUBIC_FAR(t) (((2.5f - 0.5f * (t)) * (t)-4) * (t) + 2)

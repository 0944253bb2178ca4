/* A CPU driver may turn the built-in min and max into calls. These stay single instructions. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define WITHIN(value, low, high) LESSER(GREATER(value, low), high)

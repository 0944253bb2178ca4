/* The element of a launch over grid_linear(). */
static inline int linear_id(void) {
    return get_global_id(1) * get_global_size(0) + get_global_id(0);
}

/* Running kernels:
 *
 *     LAUNCH(device, "view/halve", grid_2d(width, height), MEMORY(&from), MEMORY(&to), INT(width));
 *
 * "view/halve" is the kernel `halve` of the program in cl/view/, which is built on first use.
 */
#ifndef SIDEEYE_DEVICE_LAUNCH_H
#define SIDEEYE_DEVICE_LAUNCH_H

#include "device/buffer.h"

/* Give a kernel one local size only, and keep each side under 65,536: PoCL compiles again for any other. */
typedef struct {
    size_t global[3], local[3];
} Grid;

typedef struct {
    const void *value;
    size_t size;
} KernelArgument;

/* At least one work-item for each element: the kernel skips those past the end. */
Grid grid_2d(int width, int height);
Grid grid_linear(size_t count); /* the kernel calls linear_id() */

/* Exactly columns x rows x layers groups. */
Grid grid_groups(int columns, int rows, int layers, int group_width, int group_height);

/* How many share an element that is one work-item's on a CPU, such as a team of cl/common/team.cl. */
static inline int team_size(const Device *device, int size) {
    return device->gpu_shape ? size : 1;
}

/* A NULL or empty buffer is a null pointer to the kernel. */
KernelArgument memory_argument(const Buffer *buffer);

#define MEMORY(buffer) memory_argument(buffer)
#define INT(value) ((KernelArgument){&(cl_int){(value)}, sizeof(cl_int)})
#define FLOAT(value) ((KernelArgument){&(cl_float){(value)}, sizeof(cl_float)})
/* A struct of ints and floats, declared in a header under cl/ that both languages include. */
#define STRUCT(variable) ((KernelArgument){&(variable), sizeof(variable)})

#define LAUNCH(device, path, grid, ...)                                                                      \
    launch_kernel(device, path, grid, (KernelArgument[]){__VA_ARGS__, {NULL, 0}})

/* `path` outlives the device. `arguments` ends with one of size zero. */
void launch_kernel(Device *device, const char *path, Grid grid, const KernelArgument *arguments);

#endif

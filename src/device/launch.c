#include "device/launch.h"

#include "base/numbers.h"
#include "cl/common/team.h"
#include "device/program.h"

#include <stdio.h>
#include <string.h>

enum { GROUP_WIDTH = 32, GROUP_HEIGHT = TEAM_GROUP / GROUP_WIDTH };
enum { LINEAR_GROUP = TEAM_GROUP, LINEAR_GROUPS_PER_ROW = 256 };

Grid grid_groups(int columns, int rows, int layers, int group_width, int group_height) {
    return (Grid){
        {(size_t)columns * (size_t)group_width, (size_t)rows * (size_t)group_height, (size_t)layers},
        {(size_t)group_width, (size_t)group_height, 1}};
}

Grid grid_2d(int width, int height) {
    return grid_groups(divide_up(width, GROUP_WIDTH), divide_up(height, GROUP_HEIGHT), 1, GROUP_WIDTH,
                       GROUP_HEIGHT);
}

Grid grid_linear(size_t count) {
    int groups = (int)((count + LINEAR_GROUP - 1) / LINEAR_GROUP);
    int rows = max_int(1, divide_up(groups, LINEAR_GROUPS_PER_ROW));
    return grid_groups(divide_up(groups, rows), rows, 1, LINEAR_GROUP, 1);
}

KernelArgument memory_argument(const Buffer *buffer) {
    return (KernelArgument){buffer && buffer->memory ? &buffer->memory : NULL, sizeof(cl_mem)};
}

static cl_kernel find_kernel(Device *device, const char *path) {
    for (int i = 0; i < device->kernel_count; i++)
        if (strcmp(device->kernels[i].path, path) == 0)
            return device->kernels[i].handle;
    if (device->kernel_count == DEVICE_MAX_KERNELS)
        device_fail(device, SIDEEYE_ERROR_LIMIT, "too many kernels");
    char folder[sizeof device->programs->name];
    int folder_length = (int)strcspn(path, "/");
    snprintf(folder, sizeof folder, "%.*s", folder_length, path);
    cl_program program = program_find(device, folder);
    if (!program)
        return NULL;
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, path + folder_length + 1, &code);
    if (device_check(device, code, path))
        device->kernels[device->kernel_count++] = (Kernel){path, kernel};
    return kernel;
}

void launch_kernel(Device *device, const char *path, Grid grid, const KernelArgument *arguments) {
    if (!device_ok(device) || !grid.global[0] || !grid.global[1] || !grid.global[2])
        return;
    cl_kernel kernel = find_kernel(device, path);
    for (cl_uint i = 0; arguments[i].size && device_ok(device); i++)
        device_check(device, clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), path);
    if (device_ok(device))
        device_check(
            device,
            clEnqueueNDRangeKernel(device->queue, kernel, 3, NULL, grid.global, grid.local, 0, NULL, NULL),
            path);
}

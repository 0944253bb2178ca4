#include "cli/design/job.h"

#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "tool/memory.h"
#include "tool/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KB = 1000, MB = KB * KB };

Exit check_output(const char *output, const Operands *inputs, const char *model) {
    Plan plan = {.jobs = allocate_zeroed((size_t)inputs->count, sizeof(Job)), .count = (size_t)inputs->count};
    for (int i = 0; i < inputs->count; i++)
        plan.jobs[i] = (Job){(char *)path_or_stream(inputs->items[i]), (char *)path_or_stream(output)};
    Exit status = refuse_clashes(&plan, model);
    free(plan.jobs);
    return status || !path_or_stream(output) ? status : path_check_file(output);
}

Exit write_output(const char *output, char *text) {
    if (!text)
        return report_exit(EXIT_FAILED, "out of memory");
    const char *path = path_or_stream(output);
    size_t size = strlen(text);
    Exit status = output_write(path, text, size);
    free(text);
    if (!status && path)
        report("wrote %s (%.0f %s)", path, ceil((double)size / (size < MB ? KB : MB)),
               size < MB ? "kB" : "MB");
    return status;
}

void show_views_done(int done, int total) {
    if (!isatty(STDERR_FILENO))
        return;
    if (done < total)
        report_status("%d of %d views", done, total);
    else
        report_status("%s", "");
}

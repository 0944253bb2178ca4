#include "cli/files/output.h"

#include "base/file.h"
#include "cli/files/interrupt.h"
#include "tool/memory.h"

#include <stdlib.h>

bool output_begin(const char *path, OutputGuard *guard) {
    guard->holds = file_is_replaced_whole(path);
    return !guard->holds || interrupt_hold();
}

void output_end(OutputGuard guard) {
    if (guard.holds)
        interrupt_release();
}

Exit output_write(const char *path, const char *data, size_t size) {
    OutputGuard guard;
    if (!output_begin(path, &guard))
        return EXIT_FAILED;
    SideeyeError error;
    Exit status = file_write(path, data, size, &error) ? report_error(&error) : EXIT_DONE;
    output_end(guard);
    return status;
}

void draft_open(Draft *draft) {
    *draft = (Draft){0};
    draft->stream = or_exit(open_memstream(&draft->text, &draft->size));
}

Exit draft_publish(Draft *draft, bool is_whole, const char *path) {
    Exit status = fclose(draft->stream) == 0 && is_whole
                      ? output_write(path, draft->text, draft->size)
                      : report_exit(EXIT_FAILED, "%s: out of memory", path);
    free(draft->text);
    return status;
}

/* A batch's list, through the naming of its outputs. */
#include "cli/batch/list.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

static bool stays_in_its_folder(const char *name) {
    return *name != '/' && strncmp(name, "../", strlen("../")) != 0 && !strstr(name, "/../");
}

void fuzz(Bytes input) {
    List list;
    if (!list_read(path_holding(input), &list) && !list_name_outputs(&list, "png"))
        for (const Row *row = list.rows; row < list.rows + list.count; row++) {
            REQUIRE(stays_in_its_folder(row->output));
            free(list_locate(&list, row));
        }
    list_free(&list);
}

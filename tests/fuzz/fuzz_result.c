/* Results of bench, parted by form feeds, through each form of the merged report. */
#include "cli/farm/farm.h"
#include "support.h"
#include "tool/memory.h"

#include <stdlib.h>
#include <string.h>

static void add_result(Farm *farm, Bytes result) {
    char *path = (char *)path_holding(result);
    Farm one;
    REQUIRE(!farm_read(&(Operands){.items = &path, .count = 1}, &one) && one.count == 1);
    farm->nodes = make_room(farm->nodes, farm->count, sizeof *farm->nodes);
    farm->nodes[farm->count++] = one.nodes[0];
    free(one.nodes);
}

void fuzz(Bytes input) {
    Farm farm = {0};
    for (size_t start = 0, end = 0; start < input.size; start = end + 1) {
        const uint8_t *feed = memchr(input.data + start, '\f', input.size - start);
        end = feed ? (size_t)(feed - input.data) : input.size;
        add_result(&farm, (Bytes){input.data + start, end - start});
    }
    farm_expect(&farm, "node1, node2");
    farm_judge(&farm);
    farm_print_table(&farm, stdout);
    farm_print_page(&farm, stdout);
    REQUIRE(farm_print_json(&farm, stdout));
    farm_free(&farm);
}

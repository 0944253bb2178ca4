#include "cli/farm/farm.h"
#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "tool/memory.h"
#include "tool/paths.h"

static Exit check_page(const Farm *farm, const char *page) {
    Plan plan = {.jobs = allocate_zeroed(farm->count, sizeof(Job))};
    for (const Node *node = farm->nodes; node < farm->nodes + farm->count; node++)
        if (node->path)
            plan.jobs[plan.count++] = (Job){text_format("%s", node->path), text_format("%s", page)};
    Exit status = refuse_clashes(&plan, "");
    plan_free(&plan);
    return status ? status : path_check_file(page);
}

static Exit write_page(const Farm *farm, const char *path) {
    Draft draft;
    draft_open(&draft);
    farm_print_page(farm, draft.stream);
    return draft_publish(&draft, true, path);
}

static Exit publish(Farm *farm, const char *page, bool as_json) {
    if (!farm->count)
        return report_exit(EXIT_FAILED, "there are no .json files to merge");
    Exit status = page ? check_page(farm, page) : EXIT_DONE;
    if (status)
        return status;
    farm_judge(farm);
    if (!as_json)
        farm_print_table(farm, stdout);
    else if (!farm_print_json(farm, stdout))
        return report_exit(EXIT_FAILED, "out of memory");
    if (page && write_page(farm, page))
        return EXIT_FAILED;
    size_t flagged = farm->count - farm_count(farm, VERDICT_OK);
    if (!flagged)
        return EXIT_DONE;
    fflush(stdout);
    return report_exit(EXIT_FAILED, "flagged %zu of %zu as slow, failed or missing", flagged, farm->count);
}

Exit farm_merge(const Operands *results, const char *expected, const char *page, bool as_json) {
    Farm farm;
    Exit status = farm_read(results, &farm);
    if (!status) {
        farm_expect(&farm, expected ? expected : "");
        status = publish(&farm, page, as_json);
    }
    farm_free(&farm);
    return status;
}

#include "design/findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static json_t *figure(double value) {
    return isfinite(value) ? json_real(round(value * 1e4) / 1e4) : json_null();
}

static json_t *spread_json(SideeyeSpread spread) {
    if (isnan(spread.mean))
        return json_null();
    return json_pack("{so so so}", "mean", figure(spread.mean), "low", figure(spread.low), "high",
                     figure(spread.high));
}

static json_t *map_json(SideeyeGrid grid, const SideeyeFindings *findings) {
    if (!findings->map)
        return json_null();
    json_t *shapes = json_array();
    for (int cell = 0; cell < grid.columns * grid.rows; cell++)
        json_array_append_new(shapes, figure(findings->map[cell]));
    return json_pack("{si si so so}", "columns", grid.columns, "rows", grid.rows, "kept_share",
                     figure(findings->kept_share), "shape", shapes);
}

static json_t *region_json(const Study *study, const Design *design, int region) {
    SideeyeRegion box = design->regions[region];
    SideeyeFindings findings = sideeye_survey_findings(design->survey, region);
    double degrees =
        sideeye_view_eccentricity(&design->scene.view, box.x + box.width / 2.0, box.y + box.height / 2.0);
    return json_pack("{so si si si si so so so so so}", "name", page_text(design->region_names[region]), "x",
                     box.x, "y", box.y, "width", box.width, "height", box.height, "eccentricity_degrees",
                     figure(degrees), "shape", spread_json(findings.shape), "colour",
                     spread_json(findings.colour), "contrast", figure(findings.contrast), "map",
                     map_json(study->map, &findings));
}

static json_t *design_json(const Study *study, const Design *design) {
    const Scene *scene = &design->scene;
    json_t *regions = json_array();
    for (int i = 0; i < design->region_count; i++)
        json_array_append_new(regions, region_json(study, design, i));
    json_t *gaze = design->picture ? page_gaze(&scene->view, &scene->image) : NULL;
    return json_pack("{ss# so si si so so so so so* sO* sO*}", "letter", &design->letter, 1, "name",
                     page_text(design->name), "width", scene->image.width, "height", scene->image.height,
                     "setup", page_setup(scene), "fixation_x", figure(scene->view.x), "fixation_y",
                     figure(scene->view.y), "regions", regions, "gaze", gaze, "picture", design->picture,
                     "glances", design->glances);
}

/* The designs that have a region of one name, and a figure of it in each. */
typedef struct {
    char letters[MAX_DESIGNS];
    SideeyeSpread spreads[MAX_DESIGNS];
    int count;
    bool has_gap;
} Contest;

static void enter(Contest *contest, const Design *design, SideeyeSpread spread) {
    contest->has_gap |= isnan(spread.mean);
    if (contest->count == MAX_DESIGNS)
        return;
    contest->letters[contest->count] = design->letter;
    contest->spreads[contest->count++] = spread;
}

static json_t *winner_json(const Contest *contest) {
    if (contest->has_gap)
        return json_null();
    int best = sideeye_clear_best(contest->spreads, contest->count);
    return best == SIDEEYE_TOO_CLOSE ? json_string("too close to call")
                                     : json_stringn(&contest->letters[best], 1);
}

/* One verdict for each name that several designs share, made when its first design is met. */
static void add_verdict(const Study *study, const Design *first, const char *name, json_t *verdicts) {
    Contest shape = {0};
    Contest colour = {0};
    for (const Design *design = study->designs; design < study->designs + study->count; design++)
        for (int i = 0; i < design->region_count; i++) {
            if (strcmp(design->region_names[i], name) != 0)
                continue;
            if (design < first)
                return;
            SideeyeFindings findings = sideeye_survey_findings(design->survey, i);
            enter(&shape, design, findings.shape);
            enter(&colour, design, findings.colour);
        }
    if (shape.count > 1)
        json_array_append_new(verdicts, json_pack("{so so so}", "region", page_text(name), "shape",
                                                  winner_json(&shape), "colour", winner_json(&colour)));
}

/* A seed has more bits than many readers' numbers, so it is text. */
json_t *findings_json(const Study *study) {
    const Request *request = study->request;
    json_t *designs = json_array();
    json_t *verdicts = json_array();
    for (const Design *design = study->designs; design < study->designs + study->count; design++) {
        json_array_append_new(designs, design_json(study, design));
        for (int i = 0; i < design->region_count; i++)
            add_verdict(study, design, design->region_names[i], verdicts);
    }
    json_t *logo_degrees = strcmp(study->kind, "logos") == 0 ? json_real(request->logo_degrees) : NULL;
    return json_pack("{si ss ss so so si sf so* ss so so}", "format_version", FORMAT_VERSION, "version",
                     sideeye_version(), "kind", study->kind, "model", page_text(study->model_name),
                     "first_seed", json_sprintf("%" PRIu64, request->viewing.seed), "seeds", request->seeds,
                     "kept_shape", SIDEEYE_KEPT_SHAPE, "logo_degrees", logo_degrees, "caveat", PAGE_CAVEAT,
                     "verdicts", verdicts, "designs", designs);
}

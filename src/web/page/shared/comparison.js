import { html, percent, svg } from "./dom.js";
import { designTitle, figureList, pictureNames, reportNotes, seedSwitch, verdictBadges } from "./figures.js";
import { Stage } from "./stage.js";

/** A close-up is this many times its region, and at least this share of its design's width. */
const CLOSE_UP_REGIONS = 1.7;
const CLOSE_UP_WIDTHS = 0.1;
const CLOSE_UP_ASPECT = 4 / 3;

/**
 * @param {Design} design
 * @param {Map<HTMLImageElement, Design>} images
 */
function glanceFigure(design, images) {
  const stage = new Stage(design, design.picture, `Design ${design.letter}`);
  stage.element.classList.add("glance");
  stage.marks.append(stage.cross(design.gaze), ...design.regions.map((region) => stage.box(region)));
  images.set(stage.image, design);
  return html("figure", {}, html("figcaption", {}, designTitle(design)), stage.element);
}

/**
 * The region in the original and in every glance, side by side.
 * @param {Findings} findings
 * @param {Design} design
 * @param {Region} region
 */
function closeUps(findings, design, region) {
  const longer = Math.max(region.width, CLOSE_UP_ASPECT * region.height);
  const width = Math.max(CLOSE_UP_REGIONS * longer, CLOSE_UP_WIDTHS * design.width);
  const height = width / CLOSE_UP_ASPECT;
  const viewBox = [
    region.x + (region.width - width) / 2,
    region.y + (region.height - height) / 2,
    width,
    height,
  ].join(" ");
  const names = pictureNames(findings);
  const frames = [design.picture, ...design.glances].map((href, place) => {
    const image = svg("image", { href, width: design.width, height: design.height });
    return html("div", {}, svg("svg", { viewBox, "aria-hidden": "true" }, image), names[place]);
  });
  return html("div", { class: "strip" }, ...frames);
}

/**
 * @param {number} shape
 * @param {number} keptShape
 */
function cellLook(shape, keptShape) {
  if (shape < keptShape) return { class: "lost", "fill-opacity": 0.55 };
  return { class: "kept", "fill-opacity": 0.25 + (0.5 * (shape - keptShape)) / (1 - keptShape) };
}

/** @param {number} keptShape */
function mapLegend(keptShape) {
  const keys = [0, keptShape, 1].map((shape) => {
    const swatch = svg(
      "svg",
      { "aria-hidden": "true" },
      svg("rect", { width: 10, height: 10, ...cellLook(shape, keptShape) }),
    );
    return html("span", {}, swatch, shape ? percent(shape) : "less");
  });
  return html("span", { class: "legend push" }, ...keys);
}

/**
 * @param {Findings} findings
 * @param {Design} design
 * @param {Region} region
 */
function mapFigure({ kept_shape }, design, region) {
  const { map } = region;
  if (!map) return null;
  const stage = new Stage(design, design.picture, `Where to look to keep the shape of ${region.name}`);
  const width = design.width / map.columns;
  const height = design.height / map.rows;
  const cells = map.shape.map((shape, cell) => {
    const place = {
      x: (cell % map.columns) * width,
      y: Math.floor(cell / map.columns) * height,
      width,
      height,
    };
    return svg(
      "rect",
      { ...place, ...cellLook(shape, kept_shape) },
      svg("title", {}, `${percent(shape)} of its shape from here`),
    );
  });
  stage.element.classList.add("map");
  stage.marks.append(stage.drawing(cells), stage.box({ ...region, name: "" }), stage.cross(design.gaze));
  const share = html(
    "span",
    {},
    "Keeps its shape from ",
    html("b", {}, percent(map.kept_share)),
    " of fixations",
  );
  return html(
    "figure",
    {},
    html("figcaption", { class: "row" }, share, mapLegend(kept_shape)),
    stage.element,
  );
}

/**
 * @param {Findings} findings
 * @param {string} name
 */
function regionSection(findings, name) {
  const verdict = findings.verdicts.find((each) => each.region === name);
  const columns = findings.designs.map((design) => {
    const region = design.regions.find((each) => each.name === name);
    if (!region) return null;
    const facts = `${region.eccentricity_degrees.toFixed(1)}° out · ΔE ${Math.round(region.contrast)}`;
    return html(
      "div",
      { class: "entry" },
      html("div", { class: "row" }, designTitle(design), html("span", { class: "quiet push" }, facts)),
      figureList(design, region, verdict),
      closeUps(findings, design, region),
      mapFigure(findings, design, region),
    );
  });
  const alone = !verdict && html("span", { class: "quiet" }, "No other design has a region of this name.");
  return html(
    "section",
    { class: "card region" },
    html("div", { class: "row" }, html("h3", {}, name), ...verdictBadges(verdict), alone),
    html("div", { class: "columns" }, ...columns),
  );
}

/** @param {Findings} findings */
export function comparisonReport(findings) {
  /** @type {Map<HTMLImageElement, Design>} */
  const images = new Map();
  const figures = findings.designs.map((design) => glanceFigure(design, images));
  const names = new Set(findings.designs.flatMap((design) => design.regions.map((region) => region.name)));
  const heading = html(
    "div",
    { class: "row" },
    html("h3", {}, "At one glance"),
    seedSwitch(findings, images),
  );
  return html(
    "div",
    { class: "report" },
    html("section", { class: "card" }, heading, html("div", { class: "columns" }, ...figures)),
    ...[...names].map((name) => regionSection(findings, name)),
    reportNotes(findings),
  );
}

import { html } from "./dom.js";
import { designTitle, figureList, reportNotes, seedSwitch, verdictBadges } from "./figures.js";

/**
 * @param {Findings} findings
 * @param {Design} design
 */
function verdictFor(findings, design) {
  return findings.verdicts.find((verdict) => verdict.region === design.regions[0].name);
}

/**
 * @param {Findings} findings
 * @param {Design} design
 * @param {Map<HTMLImageElement, Design>} images
 */
function glanceCell(findings, design, images) {
  const [region] = design.regions;
  const image = html("img", { alt: `${design.name} at ${region.name}` });
  images.set(image, design);
  return html("td", {}, image, figureList(design, region, verdictFor(findings, design)));
}

/**
 * @param {Findings} findings
 * @param {Design[]} designs one logo, at each eccentricity
 * @param {Map<HTMLImageElement, Design>} images
 */
function logoRow(findings, designs, images) {
  const [first] = designs;
  const contrast = html("p", { class: "quiet" }, `ΔE ${Math.round(first.regions[0].contrast)}`);
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, html("img", { src: first.picture, alt: "" }), designTitle(first), contrast),
    html("td", { class: "fixation" }, html("span", { role: "img", "aria-label": "The fixation cross" }, "+")),
    ...designs.map((design) => glanceCell(findings, design, images)),
  );
}

/**
 * @param {Findings} findings
 * @param {Design[]} columns any one logo's designs
 */
function headAndFoot(findings, columns) {
  const headings = columns.map((design) =>
    html("th", { scope: "col" }, `${design.regions[0].eccentricity_degrees}° from the cross`),
  );
  const verdicts = columns.map((design) => html("td", {}, ...verdictBadges(verdictFor(findings, design))));
  return [
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("th", { scope: "col" }, "Looked at directly"),
        html("td", { class: "fixation" }),
        ...headings,
      ),
    ),
    findings.verdicts.length > 0 &&
      html("tfoot", {}, html("tr", {}, html("td", { colspan: 2 }), ...verdicts)),
  ];
}

/** @param {Findings} findings */
export function logoSheet(findings) {
  /** @type {Map<HTMLImageElement, Design>} */
  const images = new Map();
  const letters = new Set(findings.designs.map((design) => design.letter));
  const logos = [...letters].map((letter) => findings.designs.filter((design) => design.letter === letter));
  const [head, foot] = headAndFoot(findings, logos[0]);
  const table = html(
    "table",
    { class: "logos" },
    head,
    html("tbody", {}, ...logos.map((designs) => logoRow(findings, designs, images))),
    foot,
  );
  table.style.setProperty("--columns", String(logos[0].length + 1));
  const title = html("h3", {}, `Each logo alone, ${findings.logo_degrees}° across`);
  return html(
    "div",
    { class: "report" },
    html(
      "section",
      { class: "card" },
      html("div", { class: "row" }, title, seedSwitch(findings, images)),
      html("div", { class: "scroller", tabindex: 0 }, table),
    ),
    reportNotes(findings),
  );
}

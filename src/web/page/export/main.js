// The page that works from a file: a grid to hover over, a comparison or a logo sheet.
import { comparisonReport } from "../shared/comparison.js";
import { find, html, sentence } from "../shared/dom.js";
import { logoSheet } from "../shared/logo-sheet.js";
import { Viewer } from "../shared/viewer.js";

/** @param {GridPage} page */
function gridPage(page) {
  const viewer = new Viewer(page, page.picture);
  viewer.grid = page.views;
  void viewer.refresh();
  const hint = html(
    "span",
    { class: "quiet push" },
    "Point or touch to look there. Click to pin. Hold O for the original.",
  );
  const made = `${page.views.length} fixations, model ${page.model}, seed ${page.seed}.`;
  return html(
    "div",
    { class: "look" },
    html("div", { class: "toolbar row" }, ...Object.values(viewer.buttons), hint),
    viewer.stage.element,
    html(
      "div",
      { class: "notes" },
      html("p", {}, `${sentence(page.setup)} ${made}`),
      html("p", { class: "caveat" }, page.caveat),
    ),
  );
}

/**
 * @param {GridPage | Findings} data
 * @returns {[string, HTMLElement]}
 */
function titleAndBody(data) {
  if (data.kind === "grid") return [`${data.name} at one glance`, gridPage(data)];
  if (data.kind === "logos") return ["Logos out of the corner of the eye", logoSheet(data)];
  return [data.designs.map((design) => design.name).join(" and "), comparisonReport(data)];
}

const [pageTitle, pageBody] = titleAndBody(JSON.parse(find("#data").textContent));
document.title = `${pageTitle} · SideEye`;
find("#page").replaceChildren(html("h1", {}, pageTitle), pageBody);

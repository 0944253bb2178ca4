// The parts that a comparison and a logo sheet have in common.
import { button, capitalised, html, percent, sentence, setPressed } from "./dom.js";

const TOO_CLOSE = "too close to call";

/** @type {{key: "shape" | "colour", title: string}[]} */
const FIGURES = [
  { key: "shape", title: "Shape" },
  { key: "colour", title: "Colour contrast" },
];

/** @param {Pick<Design, "letter" | "name">} design */
export function designTitle({ letter, name }) {
  return html(
    "span",
    { class: "design-title" },
    html("span", { class: "letter" }, letter),
    html("bdi", {}, name),
  );
}

/**
 * The mean as a number, and a bar from the lowest seed to the highest.
 * @param {Spread | null} spread
 * @param {boolean} isBest
 */
function spreadBar(spread, isBest) {
  if (!spread) return html("div", { class: "quiet" }, "none to lose");
  const track = html("span", { class: "track" });
  for (const [name, value] of Object.entries(spread)) track.style.setProperty(`--${name}`, `${100 * value}%`);
  const [low, high] = [percent(spread.low), percent(spread.high)];
  const range = html("span", { class: "quiet" }, low === high ? "each" : `${low.slice(0, -1)}–${high}`);
  return html(
    "div",
    { class: isBest ? "spread best" : "spread" },
    html("b", {}, percent(spread.mean)),
    range,
    track,
  );
}

/**
 * A region's figures in one design.
 * @param {Design} design
 * @param {Region} region
 * @param {Verdict | undefined} verdict
 */
export function figureList(design, region, verdict) {
  const rows = FIGURES.flatMap(({ key, title }) => [
    html("dt", {}, title),
    html("dd", {}, spreadBar(region[key], verdict?.[key] === design.letter)),
  ]);
  return html("dl", { class: "figures" }, ...rows);
}

/** @param {Verdict | undefined} verdict */
export function verdictBadges(verdict) {
  return FIGURES.map(({ key }) => {
    const winner = verdict?.[key];
    const isClose = winner === TOO_CLOSE;
    const text = `${capitalised(key)}: ${isClose ? winner : `${winner} keeps more`}`;
    return winner && html("span", { class: isClose ? "verdict" : "verdict clear" }, text);
  });
}

/**
 * A name for each of a design's pictures: its original, then its glances.
 * @param {Findings} findings
 */
export function pictureNames({ designs, first_seed }) {
  const seeds = designs[0].glances.map((_, i) => BigInt.asUintN(64, BigInt(first_seed) + BigInt(i)));
  return ["Original", ...seeds.map((seed) => `Seed ${seed}`)];
}

/**
 * Buttons that switch every design's picture between its original and its seeds.
 * @param {Findings} findings
 * @param {Map<HTMLImageElement, Design>} images
 */
export function seedSwitch(findings, images) {
  /** @param {number} chosen */
  const choose = (chosen) => {
    for (const [place, element] of buttons.entries()) setPressed(element, place === chosen);
    for (const [image, design] of images) image.src = [design.picture, ...design.glances][chosen];
  };
  const labels = pictureNames(findings).map((name, place) => (place > 1 ? name.replace("Seed ", "") : name));
  const buttons = labels.map((label, place) => button(label, () => choose(place)));
  choose(1);
  return html("div", { class: "segments", role: "group", "aria-label": "Which glance to show" }, ...buttons);
}

/** @param {Findings} findings */
function explanations(findings) {
  const hasMaps = findings.designs.some((design) => design.regions.some((region) => region.map));
  return [
    [
      "Shape",
      "How closely the glance still holds the region’s edges, its lettering included, allowing for a shift and a slight bend. 100% is intact, and a jumble still scores about 25%.",
    ],
    [
      "Colour contrast",
      "How much of the difference in colour and lightness between the region and its surround is left. ΔE is that difference in the design itself: about 2 is just noticeable.",
    ],
    [
      "Spread",
      `Each of the ${findings.seeds} seeds is another, equally likely glance. A figure is their mean, and its bar runs from the lowest to the highest.`,
    ],
    [
      "Too close to call",
      "A design is named only if its worst seed beats the best seed of every other, and its mean leads by 5 points or more.",
    ],
    ...(hasMaps
      ? [
          [
            "Map",
            `Each cell is a fixation, and is green if the region keeps ${percent(findings.kept_shape)} of its shape or more from there.`,
          ],
        ]
      : []),
  ];
}

/** @param {Findings} findings */
function setupLines(findings) {
  const setups = new Map(findings.designs.map((design) => [design.letter, sentence(design.setup)]));
  const lines = new Set(setups.values());
  return lines.size === 1 ? [...lines] : [...setups].map(([letter, setup]) => `${letter}: ${setup}`);
}

/**
 * What was assumed, what the figures mean, and what they do not.
 * @param {Findings} findings
 */
export function reportNotes(findings) {
  const terms = explanations(findings).map(([term, text]) =>
    html("div", {}, html("dt", {}, term), html("dd", {}, text)),
  );
  const made = `Model ${findings.model}, ${findings.seeds} seeds from ${findings.first_seed}, sideeye-cl ${findings.version}.`;
  return html(
    "section",
    { class: "notes" },
    html("h3", {}, "How to read this"),
    html("dl", {}, ...terms),
    html("h3", {}, "Viewing set-up"),
    ...[...setupLines(findings), made].map((line) => html("p", {}, line)),
    html("p", { class: "caveat" }, findings.caveat),
  );
}

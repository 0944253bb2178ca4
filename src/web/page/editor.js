import { pickButton } from "./files.js";
import { button, html } from "./shared/dom.js";
import { designTitle } from "./shared/figures.js";
import { firstFixation, Stage } from "./shared/stage.js";

/** @import { Picture } from "./api.js" */

/** On the screen. A shorter drag is a click. */
const DRAG_PX = 6;

/**
 * @typedef {object} EditorEvents
 * @property {() => void} onChange
 * @property {(files: File[]) => void} onFiles
 * @property {(from: string, to: string) => void} onRename
 * @property {() => string[]} names of the regions in every design
 */

/**
 * @param {Point} a
 * @param {Point} b
 */
function boxBetween(a, b) {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.max(1, Math.abs(a.x - b.x)),
    height: Math.max(1, Math.abs(a.y - b.y)),
  };
}

/** One design of a comparison: its picture, its fixation and its regions. */
export class Editor {
  /** @type {Picture | null} */
  picture = null;
  /** @type {Stage | null} */
  #stage = null;
  fixation = { x: 0, y: 0 };
  /** @type {NamedBox[]} */
  regions = [];
  element = html("section", { class: "card editor" });
  #list = html("div", { class: "regions" });

  /**
   * @param {string} letter
   * @param {EditorEvents} events
   * @param {HTMLElement[]} actions buttons for its heading
   */
  constructor(letter, events, actions) {
    this.letter = letter;
    this.events = events;
    this.actions = actions;
    this.#build();
  }

  /**
   * A new version of a design, at the same size, keeps the marks.
   * @param {Picture} picture
   */
  setPicture(picture) {
    if (picture.width !== this.picture?.width || picture.height !== this.picture.height) {
      this.fixation = firstFixation(picture);
      this.regions = [];
    }
    this.picture?.close();
    this.picture = picture;
    this.#stage = new Stage(picture, picture.url, picture.file.name);
    this.#listen(this.#stage);
    this.#build();
    this.setMarks(this.fixation, this.regions);
  }

  /**
   * @param {Point} fixation
   * @param {NamedBox[]} regions
   */
  setMarks(fixation, regions) {
    this.fixation = { ...fixation };
    this.regions = regions.map((region) => this.#fitted(region));
    this.#listRegions();
    this.#changed();
  }

  /** @returns {Query} */
  query() {
    /** @param {NamedBox} region @returns {[string, string]} */
    const option = ({ name, x, y, width, height }) => [
      "region",
      `${this.letter}:${name}=${x},${y},${width},${height}`,
    ];
    return [["at", `${this.letter}:${this.fixation.x},${this.fixation.y}`], ...this.regions.map(option)];
  }

  /** @param {NamedBox} region */
  #fitted(region) {
    const { width, height } = this.picture ?? region;
    /** @param {number} value @param {number} low @param {number} high */
    const clamp = (value, low, high) => Math.max(low, Math.min(Math.round(value) || 0, high));
    const x = clamp(region.x, 0, width - 1);
    const y = clamp(region.y, 0, height - 1);
    return {
      name: region.name,
      x,
      y,
      width: clamp(region.width, 1, width - x),
      height: clamp(region.height, 1, height - y),
    };
  }

  #build() {
    const title = designTitle({
      letter: this.letter,
      name: this.picture?.file.name ?? `Design ${this.letter}`,
    });
    const pick = pickButton(this.picture ? "Replace…" : "Choose a picture", this.events.onFiles, {
      multiple: true,
    });
    const empty = html(
      "div",
      { class: "invitation" },
      html("p", {}, `Drop or paste design ${this.letter} here`),
    );
    const actions = html("span", { class: "row push" }, ...this.actions);
    (this.picture ? actions : empty).append(pick);
    this.element.replaceChildren(
      html("div", { class: "row" }, title, actions),
      this.#stage?.element ?? empty,
      this.#list,
    );
  }

  /** @param {Box} [draft] */
  #draw(draft) {
    const stage = this.#stage;
    const boxes = draft ? [...this.regions, { ...draft, name: "" }] : this.regions;
    stage?.marks.replaceChildren(...boxes.map((box) => stage.box(box)), stage.cross(this.fixation));
  }

  #changed() {
    this.#draw();
    this.events.onChange();
  }

  /**
   * It takes the first name that another design has and this one lacks, so that the two are compared.
   * @param {Box} box
   */
  #addRegion(box) {
    const numbered = Array.from({ length: this.regions.length + 1 }, (_, i) => `Region ${i + 1}`);
    const [name] = [...this.events.names(), ...numbered].filter(
      (each) => !this.regions.some((region) => region.name === each),
    );
    this.setMarks(this.fixation, [...this.regions, { ...box, name }]);
  }

  /** @param {Stage} stage */
  #listen(stage) {
    const { element } = stage;
    element.tabIndex = 0;
    element.setAttribute("role", "application");
    element.setAttribute("aria-label", `Design ${this.letter}. Arrow keys move the fixation.`);
    /** @type {{point: Point, event: PointerEvent} | null} */
    let start = null;
    /** @param {PointerEvent} event */
    const draftAt = (event) => {
      if (
        !start ||
        Math.hypot(event.clientX - start.event.clientX, event.clientY - start.event.clientY) < DRAG_PX
      )
        return undefined;
      return boxBetween(start.point, stage.pointAt(event));
    };
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      start = { point: stage.pointAt(event), event };
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => start && this.#draw(draftAt(event)));
    element.addEventListener("pointerup", (event) => {
      const draft = draftAt(event);
      if (draft) this.#addRegion(draft);
      else if (start) this.setMarks(start.point, this.regions);
    });
    element.addEventListener("lostpointercapture", () => {
      start = null;
      this.#draw();
    });
    element.addEventListener("keydown", (event) => {
      const point = stage.nudged(this.fixation, event);
      if (point) this.setMarks(point, this.regions);
    });
  }

  /**
   * @param {NamedBox} region
   * @param {"x" | "y" | "width" | "height"} key
   */
  #numberField(region, key) {
    const input = html("input", {
      type: "number",
      name: key,
      value: region[key],
      "aria-label": `${key} in pixels`,
    });
    input.addEventListener("change", () => {
      Object.assign(region, this.#fitted({ ...region, [key]: input.valueAsNumber }));
      for (const field of input.closest(".region-row")?.querySelectorAll("input") ?? [])
        field.value = String(region[/** @type {keyof NamedBox} */ (field.name)]);
      this.#changed();
    });
    return html("label", {}, key.charAt(0).toUpperCase(), input);
  }

  /** @param {NamedBox} region */
  #regionRow(region) {
    const name = html("input", {
      name: "name",
      value: region.name,
      maxlength: 26,
      "aria-label": "The region’s name",
    });
    name.addEventListener("change", () => {
      const [from, to] = [region.name, name.value.trim()];
      const isFree = to && !this.regions.some((other) => other.name === to);
      name.value = region.name = isFree ? to : from;
      if (isFree) this.events.onRename(from, to);
      this.#changed();
    });
    const remove = button(
      "×",
      () =>
        this.setMarks(
          this.fixation,
          this.regions.filter((other) => other !== region),
        ),
      { "aria-label": "Remove the region" },
    );
    const numbers = /** @type {const} */ (["x", "y", "width", "height"]).map((key) =>
      this.#numberField(region, key),
    );
    return html("div", { class: "region-row" }, name, ...numbers, remove);
  }

  #listRegions() {
    if (!this.picture) return;
    const { width, height } = this.picture;
    const add = button("Add a region", () => {
      this.#addRegion({ x: 0.4 * width, y: 0.4 * height, width: 0.2 * width, height: 0.2 * height });
      [...this.#list.querySelectorAll("input")].findLast((input) => input.name === "name")?.select();
    });
    const hint = html("span", { class: "quiet" }, "Click to set the fixation. Drag to mark a region.");
    this.#list.replaceChildren(
      ...this.regions.map((region) => this.#regionRow(region)),
      html("div", { class: "row" }, add, hint),
    );
  }
}

import { html, svg } from "./dom.js";

/** A picture taller than this many widths scrolls, instead of shrinking to fit. */
const LONG_PAGE_WIDTHS = 3;
const FIRST_LOOK_WIDTHS = 1 / 4;
const ARROW_STEP_WIDTHS = 1 / 96;
const SHIFT_STEPS = 8;

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @param {number} value
 * @param {number} limit
 */
function within(value, limit) {
  return Math.round(Math.min(Math.max(value, 0), limit));
}

/** @param {Size} size */
function isLong({ width, height }) {
  return height > LONG_PAGE_WIDTHS * width;
}

/**
 * The centre; on a long page, a point of its first screen.
 * @param {Size} size
 */
export function firstFixation(size) {
  const y = isLong(size) ? size.width * FIRST_LOOK_WIDTHS : size.height / 2;
  return { x: Math.round(size.width / 2), y: Math.round(y) };
}

/** A picture, with marks over it that are placed in the picture's own pixels. */
export class Stage {
  /**
   * @param {Size} size
   * @param {string} url
   * @param {string} description
   */
  constructor({ width, height }, url, description) {
    this.width = width;
    this.height = height;
    this.image = html("img", { src: url, alt: description, draggable: "false" });
    this.marks = html("div", { class: "marks" });
    this.element = html("div", { class: "stage" }, this.image, this.marks);
    this.element.classList.toggle("long", isLong(this));
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--height", String(height));
  }

  /** @param {MouseEvent} event */
  pointAt(event) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return {
      x: within(((event.clientX - left) / width) * this.width, this.width),
      y: within(((event.clientY - top) / height) * this.height, this.height),
    };
  }

  /**
   * Where an arrow key moves the point, or null for any other key.
   * @param {Point} point
   * @param {KeyboardEvent} event
   */
  nudged(point, event) {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return null;
    event.preventDefault();
    const step = Math.ceil(this.width * ARROW_STEP_WIDTHS) * (event.shiftKey ? SHIFT_STEPS : 1);
    return {
      x: within(point.x + arrow.x * step, this.width),
      y: within(point.y + arrow.y * step, this.height),
    };
  }

  /**
   * @param {HTMLElement} element
   * @param {Point & Partial<Size>} where
   */
  place(element, { x, y, width, height }) {
    element.style.left = `${(100 * x) / this.width}%`;
    element.style.top = `${(100 * y) / this.height}%`;
    if (width) element.style.width = `${(100 * width) / this.width}%`;
    if (height) element.style.height = `${(100 * height) / this.height}%`;
    return element;
  }

  /** @param {Point} point */
  cross(point) {
    return this.place(html("span", { class: "cross" }), point);
  }

  /** @param {NamedBox} region */
  box(region) {
    return this.place(html("span", { class: "box" }, region.name && html("span", {}, region.name)), region);
  }

  /** @param {SVGElement[]} shapes */
  drawing(shapes) {
    return svg("svg", { viewBox: `0 0 ${this.width} ${this.height}`, "aria-hidden": "true" }, ...shapes);
  }

  /**
   * The fovea's rim and the rings, each labelled on the side that has the most room.
   * @param {Gaze} gaze
   */
  rings(gaze) {
    const paths = [gaze.fovea, ...gaze.rings.map((ring) => ring.path)];
    const lines = paths.flatMap((d, i) => [
      svg("path", { d, class: "halo" }),
      svg("path", { d, class: i ? "ring" : "ring fovea" }),
    ]);
    const labels = gaze.rings.flatMap((ring) => {
      const spot = this.#labelSpot(ring.path, gaze);
      return spot ? [this.place(html("span", { class: "degrees" }, `${ring.degrees}°`), spot)] : [];
    });
    return html("div", { class: "rings" }, this.drawing(lines), ...labels);
  }

  /**
   * @param {string} path
   * @param {Point} fixation
   */
  #labelSpot(path, fixation) {
    const margin = this.width / 40;
    const aim = fixation.x < this.width / 2 ? 1 : -1;
    /** @param {Point} point */
    const turn = ({ x, y }) => Math.abs(Math.atan2(y - fixation.y, aim * (x - fixation.x)));
    return [...path.matchAll(/(-?[\d.]+) (-?[\d.]+)/g)]
      .map((match) => ({ x: Number(match[1]), y: Number(match[2]) }))
      .filter(({ x, y }) => Math.min(x, y, this.width - x, this.height - y) > margin)
      .sort((a, b) => turn(a) - turn(b))[0];
  }
}

import { Picture, tool } from "./api.js";
import { Editor } from "./editor.js";
import { sampleFile } from "./files.js";
import { attempt } from "./notice.js";
import { Settings } from "./settings.js";
import { comparisonReport } from "./shared/comparison.js";
import { button, find } from "./shared/dom.js";
import { Study } from "./study.js";

/** @typedef {{title: string, setup: Record<string, string>, region: NamedBox, designs: {file: string, at: Point}[]}} Case */

/** @type {Case[]} */
const CASES = [
  {
    title: "Two landing pages",
    setup: { setup: "paper" },
    region: { name: "button", x: 588, y: 230, width: 116, height: 36 },
    designs: [
      { file: "landing-a.png", at: { x: 68, y: 178 } },
      { file: "landing-b.png", at: { x: 68, y: 178 } },
    ],
  },
  {
    title: "Eyes on the screen or the road",
    setup: { setup: "camera", fov: "70" },
    region: { name: "pedestrian", x: 306, y: 279, width: 34, height: 78 },
    designs: [
      { file: "driving.png", at: { x: 870, y: 540 } },
      { file: "driving.png", at: { x: 555, y: 300 } },
    ],
  },
];

const FEWEST_DESIGNS = 2;

/** The tab that sets designs side by side. */
export class Compare {
  /** @type {Editor[]} */
  editors = [];
  #hasSample = false;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.holder = find(".editors", panel);
    this.study = new Study(panel, "compare", comparisonReport);
    this.settings = new Settings(panel, ["setup", "model", "seeds", "map"]);
    this.settings.addEventListener("change", () => this.#changed());
    this.go = button("Compare", () => this.#run(), { class: "primary" });
    this.add = button("Add a design", () => this.#addEditor());
    this.drop = button("Remove the last", () => this.#keepEditors(this.editors.length - 1));
    find(".actions", panel).prepend(this.go, this.add, this.drop);
    find(".cases", panel).append(
      ...CASES.map((each) => button(each.title, () => attempt(() => this.#showCase(each)))),
    );
    while (this.editors.length < FEWEST_DESIGNS) this.#addEditor();
  }

  #addEditor() {
    const letter = String.fromCharCode("A".charCodeAt(0) + this.editors.length);
    const copy = button("Copy from A", () => attempt(() => this.#copyFirst(editor)), {
      title: "A’s fixation and regions, and its picture if there is none here",
    });
    /** @type {Editor} */
    const editor = new Editor(
      letter,
      {
        onChange: () => this.#changed(),
        onFiles: (files) => this.open(files, editor.element),
        onRename: (from, to) => this.#rename(from, to),
        names: () => this.editors.flatMap((each) => each.regions.map((region) => region.name)),
      },
      this.editors.length ? [copy] : [],
    );
    this.editors.push(editor);
    this.holder.append(editor.element);
    this.#changed();
    return editor;
  }

  /** @param {number} count */
  #keepEditors(count) {
    for (const editor of this.editors.splice(count)) {
      editor.picture?.close();
      editor.element.remove();
    }
    this.#changed();
  }

  #changed() {
    this.go.disabled = this.editors.some((editor) => !editor.picture);
    this.add.hidden = this.editors.length >= tool.max_study_pictures;
    this.drop.hidden = this.editors.length <= FEWEST_DESIGNS;
    this.study.outdate();
  }

  /**
   * Regions that were compared stay so.
   * @param {string} from
   * @param {string} to
   */
  #rename(from, to) {
    for (const editor of this.editors) {
      if (editor.regions.some((region) => region.name === to)) continue;
      editor.setMarks(
        editor.fixation,
        editor.regions.map((region) => (region.name === from ? { ...region, name: to } : region)),
      );
    }
  }

  /**
   * Marks are scaled by width, as between a 1x and a 2x screenshot.
   * @param {Editor} editor
   */
  async #copyFirst(editor) {
    const { picture, fixation, regions } = this.editors[0];
    if (!picture) throw new Error("give design A a picture first");
    if (!editor.picture) editor.setPicture(await Picture.open(picture.file));
    const scale = (editor.picture?.width ?? 0) / picture.width;
    /** @param {Point} point */
    const scaled = ({ x, y }) => ({ x: Math.round(x * scale), y: Math.round(y * scale) });
    editor.setMarks(
      scaled(fixation),
      regions.map((region) => ({
        name: region.name,
        ...scaled(region),
        width: region.width * scale,
        height: region.height * scale,
      })),
    );
  }

  /**
   * Files fill the designs in order: from the one that they were given to, or else the first that is empty.
   * A paste replaces the design that has the focus only if none is empty.
   * @param {File[]} files
   * @param {Element | null} target
   */
  open(files, target) {
    const aimed = this.editors.findIndex((editor) => editor.element.contains(target));
    const empty = this.editors.findIndex((editor) => !editor.picture);
    const isFocusOnly = target === document.activeElement && empty >= 0;
    const first = aimed >= 0 && !isFocusOnly ? aimed : Math.max(empty, 0);
    attempt(async () => {
      if (first + files.length > tool.max_study_pictures)
        throw new Error(`a comparison may have up to ${tool.max_study_pictures} designs`);
      for (const [i, file] of files.entries()) {
        const picture = await Picture.open(file);
        (this.editors[first + i] ?? this.#addEditor()).setPicture(picture);
      }
      if (this.#hasSample) this.settings.restore();
      this.#hasSample = false;
    });
  }

  /** @param {Case} example */
  async #showCase({ setup, region, designs }) {
    this.#keepEditors(designs.length);
    for (const [i, { file, at }] of designs.entries()) {
      this.editors[i].setPicture(await Picture.open(await sampleFile(file)));
      this.editors[i].setMarks(at, [region]);
    }
    this.settings.set({ density: "", ...setup });
    this.#hasSample = true;
    this.#run();
  }

  #run() {
    if (!this.settings.form.reportValidity()) return;
    const pictures = this.editors.flatMap((editor) => editor.picture ?? []);
    void this.study.run(pictures, [
      ...this.settings.query(),
      ...this.editors.flatMap((editor) => editor.query()),
    ]);
  }
}

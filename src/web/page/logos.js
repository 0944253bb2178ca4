import { Picture, tool } from "./api.js";
import { pickButton, sampleFile } from "./files.js";
import { attempt } from "./notice.js";
import { Settings } from "./settings.js";
import { button, find, html } from "./shared/dom.js";
import { logoSheet } from "./shared/logo-sheet.js";
import { Study } from "./study.js";

const SAMPLE_LOGOS = ["logo-crest.png", "logo-mark.png"];

/** The tab that makes a logo sheet, anew after every change. */
export class Logos {
  /** @type {Picture[]} */
  pictures = [];

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.list = find(".chosen", panel);
    this.study = new Study(panel, "logos", logoSheet);
    this.settings = new Settings(panel, ["logos", "model", "seeds"]);
    this.settings.addEventListener("change", () => this.#keep(this.pictures));
    find(".invitation", panel).append(
      pickButton("Choose logos", (files) => this.open(files), { multiple: true, primary: true }),
    );
    find(".cases", panel).append(button("An old and a new logo", () => attempt(() => this.#showSamples())));
  }

  /** @param {File[]} files */
  open(files) {
    attempt(() => this.#add(files));
  }

  async #showSamples() {
    const files = await Promise.all(SAMPLE_LOGOS.map(sampleFile));
    this.#keep([]);
    await this.#add(files);
  }

  /** @param {File[]} files */
  async #add(files) {
    if (this.pictures.length + files.length > tool.max_study_pictures)
      throw new Error(`a sheet may have up to ${tool.max_study_pictures} logos`);
    const results = await Promise.allSettled(files.map(Picture.open));
    const opened = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    if (opened.length) this.#keep([...this.pictures, ...opened]);
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  /** @param {Picture[]} pictures */
  #keep(pictures) {
    for (const picture of this.pictures) if (!pictures.includes(picture)) picture.close();
    this.pictures = pictures;
    this.list.replaceChildren(...pictures.map((picture) => this.#chip(picture)));
    if (pictures.length) void this.study.run(pictures, this.settings.query());
    else this.study.clear();
  }

  /** @param {Picture} picture */
  #chip(picture) {
    const remove = button("×", () => this.#keep(this.pictures.filter((other) => other !== picture)), {
      "aria-label": `Remove ${picture.file.name}`,
    });
    return html(
      "li",
      {},
      html("img", { src: picture.url, alt: "" }),
      html("bdi", {}, picture.file.name),
      remove,
    );
  }
}

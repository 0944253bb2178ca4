import { tool } from "./api.js";
import { find, html } from "./shared/dom.js";

const STORAGE_KEY = "sideeye-setup";
const PRESETS = ["phone", "laptop", "desktop", "car"];
const SETUP_FIELDS = ["setup", "screen-width", "distance", "fov", "ppd", "density", "fovea"];

/** Null in a browser that is set to keep nothing for sites. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** A panel's form, from the page's template. Its fields are named after the command's options. */
export class Settings extends EventTarget {
  /**
   * @param {HTMLElement} panel
   * @param {string[]} groups the parts of the template that the panel has
   */
  constructor(panel, groups) {
    super();
    const template = /** @type {HTMLTemplateElement} */ (find("#settings"));
    this.form = html("form", { class: "settings card", "aria-label": "Settings" });
    this.form.append(
      ...groups.map((group) => document.importNode(find(`[data-group=${group}]`, template.content), true)),
    );
    find("aside", panel).append(this.form);
    this.#field("model")?.append(
      ...tool.models.map(({ name, summary }) => html("option", { value: name }, `${name}: ${summary}`)),
    );
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("change", (event) => {
      this.#showFields();
      if (!this.form.reportValidity()) return;
      if (event.target instanceof Element && event.target.closest("[data-group=setup]")) this.#remember();
      this.dispatchEvent(new Event("change"));
    });
    this.restore();
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement | HTMLSelectElement | null} */ (this.form.elements.namedItem(name));
  }

  /** @param {string} name */
  get(name) {
    return this.#field(name)?.value ?? "";
  }

  /** @param {Record<string, string>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.#field(name);
      if (field) field.value = value;
    }
    this.#showFields();
  }

  /** Goes back to the viewing set-up that the user last chose, as after a sample has set its own. */
  restore() {
    this.set({ setup: "paper", ...JSON.parse(storage()?.getItem(STORAGE_KEY) ?? "{}") });
  }

  #remember() {
    storage()?.setItem(
      STORAGE_KEY,
      JSON.stringify(Object.fromEntries(SETUP_FIELDS.map((name) => [name, this.get(name)]))),
    );
  }

  /** A disabled field is left out of the query. */
  #showFields() {
    for (const fields of this.form.querySelectorAll("fieldset")) {
      if (fields.dataset.setup) fields.disabled = fields.hidden = fields.dataset.setup !== this.get("setup");
    }
  }

  get isSlow() {
    return tool.models.some((model) => model.name === this.get("model") && model.is_slow);
  }

  /** @returns {Query} */
  query() {
    return [...new FormData(this.form)].flatMap(([name, entry]) => {
      const value = String(entry).trim();
      if (name === "setup") return PRESETS.includes(value) ? [["screen", value]] : [];
      return value ? [[name, name === "fovea" ? `${value}deg` : value]] : [];
    });
  }
}

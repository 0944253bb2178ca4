// Files in and out.
import { button, html } from "./shared/dom.js";

/**
 * @param {string} label
 * @param {(files: File[]) => void} onFiles
 * @param {{multiple?: boolean, primary?: boolean}} options
 */
export function pickButton(label, onFiles, { multiple = false, primary = false } = {}) {
  const input = html("input", {
    type: "file",
    accept: "image/png,image/jpeg,image/webp",
    multiple,
    hidden: true,
  });
  input.addEventListener("change", () => {
    if (input.files?.length) onFiles([...input.files]);
    input.value = "";
  });
  return html(
    "span",
    { class: "pick" },
    button(label, () => input.click(), { class: primary && "primary" }),
    input,
  );
}

/** @param {string} name */
export async function sampleFile(name) {
  return new File([await (await fetch(`samples/${name}`)).blob()], name);
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const keptMs = 60_000;
  const url = URL.createObjectURL(blob);
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), keptMs);
}

/**
 * Saves the same page that the command writes. With no "<" in it, the data cannot end its script element.
 * @param {GridPage | Findings} data
 * @param {string} name
 */
export async function downloadPage(data, name) {
  const shell = await (await fetch("export.html")).text();
  const page = shell.replace('"DATA"', () => JSON.stringify(data).replaceAll("<", "\\u003c"));
  download(new Blob([page], { type: "text/html" }), name);
}

// The server. Its key to this visitor's pictures lives only as long as the page.
const VISITOR = [...crypto.getRandomValues(new Uint8Array(16))]
  .map((byte) => byte.toString(16).padStart(2, "0"))
  .join("");
const NOT_FOUND = 404;

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} options
 */
export async function send(route, query, options = {}) {
  try {
    return await fetch(`api/${route}?${new URLSearchParams(query)}`, {
      ...options,
      headers: { "Sideeye-Visitor": VISITOR },
    });
  } catch (error) {
    if (options.signal?.aborted) throw error;
    throw new Error("the server is not answering. Is sideeye-cl serve still running?");
  }
}

/** @param {Response} response */
async function accepted(response) {
  if (response.ok) return response;
  const refusal = await response
    .json()
    .catch(() => ({ error: `the server refused the request (${response.status})` }));
  throw new Error(refusal.error);
}

/** @type {Tool} */
export const tool = await (await accepted(await send("tool", []))).json();

/**
 * Asks about pictures, sending them again if the server has dropped them or has been restarted.
 * @param {string} route
 * @param {Picture[]} pictures
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
export async function ask(route, pictures, query, signal) {
  /** @param {Picture} picture @returns {[string, string]} */
  const named = (picture) => ["picture", picture.id];
  const attempt = () => send(route, [...pictures.map(named), ...query], { signal });
  const ids = pictures.map((picture) => picture.id);
  const response = await attempt();
  if (response.status !== NOT_FOUND) return accepted(response);
  await Promise.all(pictures.map((picture, i) => picture.id === ids[i] && picture.upload()));
  return accepted(await attempt());
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function dataUrlOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** @type {Set<Picture>} */
const openPictures = new Set();
addEventListener("pagehide", () => {
  for (const picture of openPictures) picture.forget();
});

/** A file, and its copy on the server. */
export class Picture {
  id = "";
  width = 0;
  height = 0;
  density = 1;
  /** The picture as the models see it. */
  url = "";
  /** @type {Promise<void> | null} */
  #uploading = null;

  /** @param {File} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {File} file */
  static async open(file) {
    const picture = new Picture(file);
    try {
      if (file.size > tool.max_upload_mb * 2 ** 20)
        throw new Error(`the file is past the limit of ${tool.max_upload_mb} MB`);
      // A copy, since the file may be saved over before it has to be sent again.
      picture.file = new File([await file.arrayBuffer()], file.name || "picture");
      await picture.upload();
      picture.url = await dataUrlOf(await (await ask("picture", [picture], [])).blob());
    } catch (error) {
      picture.forget();
      throw new Error(`could not open ${file.name}: ${error instanceof Error ? error.message : error}`);
    }
    openPictures.add(picture);
    return picture;
  }

  /** The file's name without its extension. */
  get stem() {
    return this.file.name.replace(/\.[^.]*$/, "");
  }

  upload() {
    this.#uploading ??= this.#post().finally(() => {
      this.#uploading = null;
    });
    return this.#uploading;
  }

  async #post() {
    this.forget();
    const response = await send("picture", [["name", this.file.name]], { method: "POST", body: this.file });
    Object.assign(this, await (await accepted(response)).json());
  }

  /** Removes the server's copy. If that fails, the copy expires in time. */
  forget() {
    if (this.id)
      send("picture", [["picture", this.id]], { method: "DELETE", keepalive: true }).catch(() => undefined);
  }

  close() {
    this.forget();
    openPictures.delete(this);
  }
}

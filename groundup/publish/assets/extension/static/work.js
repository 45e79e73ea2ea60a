// A learner's work: the files that JupyterLite keeps, and the course's state. workspace/browser_work.py reads the download.
const KIND = "groundup-work";
const FORMAT = 1;
export const MAX_BYTES = 50_000_000;
const OLD_COPIES = "old-copies";

export const randomWord = () =>
  [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isFile = ([path, file]) =>
  path.split("/").every((part) => /[^.]/.test(part)) &&
  (file?.format === "json" ? file.content != null : ["text", "base64"].includes(file?.format) && typeof file.content === "string");

// What a person wrote in a file. Running a notebook changes nothing of that.
const writingIn = (content) =>
  JSON.stringify(content?.cells?.map((cell) => [cell.source].flat().join("")).filter(Boolean) ?? content);

export class Work {
  constructor(contents, drive, entries) {
    Object.assign(this, { contents, drive, entries });
  }

  // Each entry is stored alone, so two lessons or two tabs can never write over each other's.
  async put(store, entries) {
    await Promise.all(Object.entries(entries).map(([key, value]) => this.entries.setItem(`${store}/${key}`, value)));
  }

  async state() {
    const state = Object.create(null);
    await this.entries.iterate((value, name) => {
      const cut = name.indexOf("/");
      (state[name.slice(0, cut)] ??= Object.create(null))[name.slice(cut + 1)] = value;
    });
    return state;
  }

  // Only what the learner has changed or made. The rest is read from the site, and so is new with each build.
  async files() {
    const files = Object.create(null);
    await (await this.drive.storage).iterate(({ type, format, content }, path) => {
      if (type !== "directory") files[path] = { format, content };
    });
    return files;
  }

  async packed(name) {
    if (!(await this.entries.getItem("learner/id"))) await this.put("learner", { id: randomWord() });
    const [state, files] = await Promise.all([this.state(), this.files()]);
    return { kind: KIND, format: FORMAT, name, exported: new Date().toISOString(), state, files };
  }

  static async read(file) {
    if (file.size > MAX_BYTES) throw Error("It is larger than 50 MB.");
    const work = await new Response(file).json().catch(() => null);
    if (work?.kind !== KIND) throw Error("It is damaged, or was not made by Download My Work.");
    if (work.format > FORMAT) throw Error("It was made by a newer Groundup than this site's.");
    const isWhole = isTable(work.state) && Object.values(work.state).every(isTable) && isTable(work.files);
    if (!isWhole || !Object.entries(work.files).every(isFile)) throw Error("It is damaged. Download it again.");
    work.files = Object.fromEntries(Object.entries(work.files).map(([path, each]) => [path.replaceAll("%", "_"), each]));
    return work;
  }

  // Return what loading a download would displace: files that were edited here, and saved functions as text.
  async displacedBy(work) {
    const [{ solved = {} }, here] = await Promise.all([this.state(), this.files()]);
    const files = {};
    for (const [path, file] of Object.entries(work.files)) {
      if (!(path in here) || writingIn(here[path].content) === writingIn(file.content)) continue;
      if (writingIn(here[path].content) !== writingIn(await this.original(path))) files[path] = here[path];
    }
    const differs = ([name, { source }]) => source && (work.state.solved?.[name]?.source ?? source) !== source;
    const functions = Object.entries(solved).filter(differs).map(([, { source }]) => source);
    if (functions.length) files["saved_functions.py"] = { format: "text", content: functions.join("\n\n") };
    return files;
  }

  async original(path) {
    if (!/^(notebooks|solutions)\/\w+\.ipynb$/.test(path)) return null;
    return (await fetch(`../files/${path}`)).json().catch(() => null);
  }

  async takeIn(work) {
    for (const [path, file] of Object.entries(await this.displacedBy(work))) await this.setAside(path, file);
    const { solved = {} } = await this.state();
    const isWorse = (store, key, value) =>
      (store === "skipped" && key in solved) || (store === "solved" && solved[key]?.source && !value?.source);
    for (const [store, entries] of Object.entries(work.state)) {
      await this.put(store, Object.fromEntries(Object.entries(entries).filter((entry) => !isWorse(store, ...entry))));
    }
    for (const [path, file] of Object.entries(work.files)) await this.write(path, file);
  }

  async setAside(path, file) {
    const [, stem, suffix] = path.split("/").pop().match(/^(.*?)(\.\w+)?$/);
    const time = new Date().toLocaleString("sv").replace(" ", "_").replaceAll(":", "");
    const copy = `${OLD_COPIES}/${stem}_${time}_${randomWord().slice(0, 4)}${suffix ?? ""}`;
    await this.write(copy, file);
  }

  async write(path, { format, content }) {
    for (const { index } of path.matchAll("/")) {
      const folder = path.slice(0, index);
      await this.contents.get(folder).catch(() => this.contents.save(folder, { type: "directory", format: "json" }));
    }
    await this.contents.save(path, { type: "file", format, content });
  }

  async forget() {
    await Promise.all([this.entries.clear(), this.drive.clearStorage()]);
  }
}

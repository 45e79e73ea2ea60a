// How a notebook is opened and saved. With the course installed, the server does most of this (jupyter_files.py).
const WIDGET = "application/vnd.jupyter.widget-view+json";
const SAVE_AFTER_MS = 400;
export const CONTENTS = "notebooks/contents.ipynb";
const NEEDS_INSTALL =
  "This lesson needs the installed course, so here you can only read it. Course > Download My Work lets you carry on there.";

// Without its kernel, a widget shows as "model not found". Ours each have a still view to fall back on.
export function openWithStillViews(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (...request) => {
    const model = await get(...request);
    for (const { data = {} } of model.content?.cells?.flatMap((cell) => cell.outputs ?? []) ?? []) {
      for (const kind of ["text/html", "text/markdown"].filter((each) => each in data)) {
        data[kind] = [data[kind]].flat().join(""); // a file has it in lines, on which the table of contents fails
        delete data[WIDGET];
      }
    }
    return model;
  };
}

// JupyterLite renames one file over another unasked, and can never again open a file with a % in its name.
export function guardNames(contents, drive) {
  const [rename, save] = [contents.rename.bind(contents), contents.save.bind(contents)];
  const refusePercent = (path) => {
    if (path.includes("%")) throw Error("A file's name cannot have a % in it here. Choose another name.");
  };
  contents.save = async (path, ...rest) => refusePercent(path) ?? save(path, ...rest);
  contents.rename = async (path, newPath) => {
    refusePercent(newPath);
    const isTaken = (await (await drive.storage).keys()).some((key) => `${key}/`.startsWith(`${newPath}/`));
    // At this status, JupyterLab asks whether to overwrite.
    if (isTaken) throw Object.assign(Error(`${newPath} exists.`), { response: { status: 409 } });
    return rename(path, newPath);
  };
}

const savers = new WeakMap();
export const saveNow = (context) => savers.get(context)?.();

// Save at once, since a tab can be closed at any moment. But merely opening a notebook changes its metadata, and
// saving that would pin an old lesson, and clash with another tab that is working on it.
export function keepSaved(context) {
  if (savers.has(context)) return;
  const { model } = context;
  const written = (cell) => (context.path === CONTENTS ? cell.source : cell);
  const work = () => JSON.stringify(model.cells ? model.toJSON().cells.map(written) : model.toString());
  let saved = work();
  let [timer, isSaving, hasFailed] = [null, false, false];
  async function save() {
    if (context.isDisposed) return;
    const now = work();
    isSaving = true;
    // JupyterLab says why a save failed. To ask again at each key would be of no help.
    if (now !== saved) await context.save().catch(() => (hasFailed = true));
    [timer, isSaving] = [null, false];
    if (hasFailed || context.isDisposed) return;
    saved = now;
    model.dirty = work() !== now;
    if (model.dirty) soon();
  }
  const soon = () => hasFailed || (timer ??= setTimeout(save, SAVE_AFTER_MS));
  savers.set(context, () => model.dirty && work() !== saved && context.save());
  model.contentChanged.connect(soon);
  model.stateChanged.connect((_, { name, newValue }) => name === "dirty" && newValue && soon());
  context.fileChanged.connect(() => {
    if (!isSaving) [saved, hasFailed] = [null, false]; // it was saved by hand, renamed or read again
  });
}

// JupyterLite shows a cell's error after all its other output, but a check's hints belong beneath its report.
export function putHintsLast(outputs) {
  const all = outputs?.toJSON() ?? [];
  const [hints, error] = all.slice(-2);
  if (error?.output_type === "error" && hints.data?.["text/markdown"]?.startsWith("<details")) {
    outputs.fromJSON([...all.slice(0, -2), error, hints]);
  }
}

export function sayIfItNeedsInstall(tab, Widget) {
  const about = tab.context.model.getMetadata?.("groundup");
  if (!about || about.browser) return;
  const banner = new Widget();
  banner.node.textContent = NEEDS_INSTALL;
  banner.node.style.cssText =
    "min-height:3.6em;padding:0.4em 1em;border-left:4px solid #d55e00;background:var(--jp-layout-color2);color:var(--jp-ui-font-color0)";
  tab.contentHeader.addWidget(banner);
  tab.contentHeader.fit();
}

export async function fillInContents(tab) {
  if (tab?.context?.path !== CONTENTS) return;
  await Promise.all([tab.context.ready, tab.sessionContext.ready]);
  const cell = [...tab.context.model.cells].find((each) => each.sharedModel.getSource().endsWith("contents()"));
  const code = "__import__('IPython').display.display(__import__('groundup').contents())";
  const reply = cell?.outputs && tab.sessionContext.session?.kernel?.requestExecute({ code, store_history: false });
  if (!reply) return;
  reply.onIOPub = ({ header, content: { data } }) =>
    header.msg_type === "display_data" && cell.outputs.fromJSON([{ output_type: "display_data", data, metadata: {} }]);
  cell.trusted = true;
}

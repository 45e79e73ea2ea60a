// What a terminal does for the installed course. jupyter-lite.json puts these commands in the menu.
import { CONTENTS, saveNow } from "./notebooks.js";
import { MAX_BYTES, Work } from "./work.js";

const WHERE_IT_IS =
  "Your notebooks and progress are saved as you go, in this browser, on this computer, for this site's address. " +
  "Nothing is sent anywhere. You lose them if you clear the browser's site data, or close a private window. " +
  "Safari also clears them after seven days with no visit. So choose Download My Work at the end of each day, while the site can still be reached.";

export function addCourseMenu(app, work, { Dialog, InputDialog, showDialog, showErrorMessage }) {
  const documents = () => [...app.shell.widgets("main")].filter((tab) => tab.context);
  const saveAll = () => Promise.all(documents().map(({ context }) => saveNow(context)));
  const tell = (title, body) => showDialog({ title, body, buttons: [Dialog.okButton()] });
  const agrees = async (title, body, label) =>
    (await showDialog({ title, body, defaultButton: 0, buttons: [Dialog.cancelButton(), Dialog.warnButton({ label })] }))
      .button.accept;
  const lesson = () => {
    const context = app.shell.currentWidget?.context;
    return /^notebooks\/\d\d_[a-z_]+\.ipynb$/.test(context?.path) ? context : null;
  };

  async function download() {
    const label = "One file holds all your notebooks and progress. If it is for a teacher, give your name.";
    const { button, value } = await InputDialog.getText({ title: "Download my work", label, okLabel: "Download" });
    if (!button.accept) return;
    await saveAll().catch(() => {}); // JupyterLab has said why, and the rest is still worth having
    const packed = await work.packed(value.trim());
    const words = value.slice(0, 30).toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const link = document.createElement("a");
    link.download = `${["groundup-work", ...words, packed.state.learner.id.slice(0, 8)].join("-")}.json`;
    const file = new Blob([JSON.stringify(packed)], { type: "application/json" });
    if (file.size > MAX_BYTES) {
      const sizeOf = (path) => JSON.stringify(packed.files[path]).length;
      const [largest] = Object.keys(packed.files).sort((one, other) => sizeOf(other) - sizeOf(one));
      const advice = `Your work is over 50 MB. Download ${largest} by itself, with a right click, delete it here, and try again.`;
      return showErrorMessage("Nothing was downloaded", advice);
    }
    link.href = URL.createObjectURL(file);
    link.click();
  }

  function chooseFile() {
    const input = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
    input.onchange = () => load(input.files[0]).catch((error) => showErrorMessage("That file could not be loaded", error.message));
    input.click();
  }

  async function load(file) {
    const packed = await Work.read(file);
    await saveAll();
    const displaced = Object.keys(await work.displacedBy(packed));
    const passed = Object.keys((await work.state()).solved ?? {}).length;
    if (displaced.length || passed) {
      const moved = displaced.length ? ` These make way for the file's, and go in old-copies: ${displaced.join(", ")}.` : "";
      const body = `The file's will be added to it.${moved} If the work here is someone else's, cancel, and have them download and delete it first.`;
      if (!(await agrees("This browser already has work in it", body, "Load"))) return;
    }
    await work.takeIn(packed);
    await Promise.all(documents().map(({ context }) => context.isReady && context.path in packed.files && context.revert()));
    await tell("Your work is loaded", "Run a lesson's cells from the top to carry on.");
  }

  async function startAgain() {
    const context = lesson();
    const body = "You get the site's newest copy. Yours goes in the folder old-copies, and what you solved stays solved.";
    if (!(await agrees("Start this lesson again?", body, "Start again"))) return;
    await work.setAside(context.path, { format: "json", content: context.model.toJSON() });
    await work.drive.delete(context.path);
    await context.revert();
    await app.shell.currentWidget.sessionContext.restartKernel();
  }

  async function forget() {
    const body = "This deletes all your notebooks and progress from this browser, for good. Download your work first, and close the course's other tabs.";
    if (!(await agrees("Delete my work?", body, "Delete"))) return;
    for (const tab of documents()) tab.dispose();
    await work.forget();
    location.assign(location.pathname);
  }

  const commands = {
    contents: { label: "Contents", execute: () => app.commands.execute("docmanager:open", { path: CONTENTS }) },
    download: { label: "Download My Work…", execute: download },
    load: { label: "Load My Work…", execute: chooseFile },
    where: { label: "Where Is My Work?", execute: () => tell("Where is my work?", WHERE_IT_IS) },
    again: { label: "Start This Lesson Again…", execute: startAgain, isEnabled: () => Boolean(lesson()) },
    forget: { label: "Delete My Work From This Browser…", execute: forget },
  };
  for (const [name, command] of Object.entries(commands)) app.commands.addCommand(`groundup:${name}`, command);
}

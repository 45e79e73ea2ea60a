// The page's half of the browser edition. workspace/browser.py is the kernel's.
import { addCourseMenu } from "./menu.js";
import { CONTENTS, fillInContents, guardNames, keepSaved } from "./notebooks.js";
import { openWithStillViews, putHintsLast, sayIfItNeedsInstall } from "./notebooks.js";
import { Work, randomWord } from "./work.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
const CANNOT_STOP = "A browser cannot stop a running cell. If it does not end, choose Kernel > Restart Kernel. Your work is kept.";
const NO_SITE = "The site cannot be reached, so Python cannot start. Restart the kernel when it is back. You can still download your work.";
const NOT_KEPT = "This browser would not store your progress. Free some disk space, or let this site store data, then run the check again.";

export function pluginFor(apputils, { PageConfig }, { NotebookActions }, { IDefaultDrive }, { ILocalForage }, lumino) {
  // JupyterLite's own link to a kernel needs https, which a teacher's laptop lacks. So each page has a channel.
  const channel = new BroadcastChannel(`groundup-${randomWord()}`);
  const settings = JSON.parse(PageConfig.getOption("litePluginSettings"));
  settings[KERNEL].loadPyodideOptions.env = { GROUNDUP_PAGE: channel.name };
  PageConfig.setOption("litePluginSettings", JSON.stringify(settings));

  function activate(app, drive, { localforage }) {
    const name = `Groundup - ${PageConfig.getOption("baseUrl")}`;
    const entries = localforage.createInstance({ name, storeName: "state", driver: "asyncStorage" });
    const work = new Work(app.serviceManager.contents, drive, entries);
    answerKernels(app, work, channel, apputils);
    openWithStillViews(app.serviceManager.contents);
    guardNames(app.serviceManager.contents, drive);
    followTabs(app, lumino);
    NotebookActions.executed.connect((_, { cell }) => putHintsLast(cell.model.outputs));
    addCourseMenu(app, work, apputils);
    app.commands.commandExecuted.connect((_, { id }) => {
      if (id === "notebook:interrupt-kernel") apputils.Notification.info(CANNOT_STOP, { autoClose: 15_000 });
      if (id.startsWith("notebook:restart")) {
        const warn = () => apputils.showErrorMessage("No connection", NO_SITE); // a notification would need the site
        fetch("../jupyter-lite.json", { cache: "no-store" }).catch(warn);
      }
    });
  }
  return { id: "groundup-browser:plugin", autoStart: true, requires: [IDefaultDrive, ILocalForage], activate };
}

function answerKernels(app, work, channel, { Dialog, showDialog, showErrorMessage }) {
  const tabOf = (client) => [...app.shell.widgets("main")].find((tab) => tab.sessionContext?.session?.kernel?.clientId === client);
  let written = Promise.resolve();
  let isLasting;
  const requests = {
    put({ store, entries }) {
      isLasting ??= navigator.storage?.persist?.(); // or a browser may clear it when the disk is nearly full
      written = written.then(() => work.put(store, entries)).catch(() => void showErrorMessage("Not saved", NOT_KEPT));
    },
    async begin({ client }) {
      const cells = [...(tabOf(client)?.context?.model.cells ?? [])];
      return {
        state: await written.then(() => work.state()).catch(() => ({})),
        cells: cells.map((cell) => ({ id: cell.id, cell_type: cell.type, source: cell.sharedModel.getSource() })),
      };
    },
    async confirm({ title, question }) {
      const buttons = [Dialog.cancelButton({ label: "No" }), Dialog.okButton({ label: "Yes" })];
      return (await showDialog({ title, body: question, buttons })).button.accept;
    },
  };
  channel.onmessage = async ({ data }) => {
    const { id, request, ...details } = JSON.parse(data);
    if (!request) return;
    const answer = await requests[request](details);
    if (id) channel.postMessage(JSON.stringify({ id, answer }));
  };
}

// No layout is stored, or each new tab would open every lesson again. The address says what a reload should open.
function followTabs(app, { Widget }) {
  const isBare = !new URL(location).searchParams.has("path");
  app.restored.then(() => isBare && app.commands.execute("docmanager:open", { path: CONTENTS }));
  app.docRegistry.addWidgetExtension("Notebook", { createNew: watch });
  app.docRegistry.addWidgetExtension("Editor", { createNew: watch });
  app.shell.currentChanged.connect((_, { newValue: tab }) => {
    remember(tab);
    fillInContents(tab);
  });
  document.addEventListener("visibilitychange", () => document.hidden || fillInContents(app.shell.currentWidget));

  function watch(tab, context) {
    context.ready.then(() => {
      remember(app.shell.currentWidget);
      sayIfItNeedsInstall(tab, Widget);
      keepSaved(context);
      context.pathChanged.connect(() => remember(app.shell.currentWidget));
    });
  }

  function remember(tab) {
    if (!tab?.context) return;
    const address = new URL(location);
    address.searchParams.set("path", encodeURI(tab.context.path)); // JupyterLite decodes it twice
    history.replaceState(null, "", address);
  }
}

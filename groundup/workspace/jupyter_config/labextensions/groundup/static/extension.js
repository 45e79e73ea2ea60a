// What the course needs of JupyterLab's page, and no kernel can do.
(() => {
  // The server fills in the contents page as it is read (jupyter_files.py), but JupyterLab does not read an open
  // notebook again. So whenever that page comes to the front, fetch its table afresh, and change nothing else in it.
  async function refresh(app, context) {
    if (!context?.isReady || !/(^|\/)notebooks\/contents\.ipynb$/.test(context.path)) return;
    const file = await app.serviceManager.contents.get(context.path, { type: "notebook", content: true });
    const isTable = (type, source) => type === "code" && source.endsWith("contents()");
    const fresh = file.content.cells.find((cell) => isTable(cell.cell_type, cell.source));
    if (!fresh || context.isDisposed) return;
    const wasDirty = context.model.dirty;
    for (const cell of context.model.cells) {
      if (isTable(cell.type, cell.sharedModel.getSource())) cell.sharedModel.setOutputs(fresh.outputs);
    }
    context.model.dirty = wasDirty;
  }

  // ipywidgets marks its widgets after a restart, but not after a shutdown. Ours say so once marked (widgets.py).
  const watched = new WeakSet();
  function watchKernel(tab) {
    if (!tab?.sessionContext || watched.has(tab)) return;
    watched.add(tab);
    tab.sessionContext.kernelChanged.connect((_, change) => {
      if (!change.oldValue || change.oldValue.id === change.newValue?.id) return;
      for (const node of tab.node.querySelectorAll(".widget-html")) node.classList.add("jupyter-widgets-disconnected");
    });
  }

  function activate(app) {
    app.shell.currentChanged.connect((_, { newValue: tab }) => {
      watchKernel(tab);
      refresh(app, tab?.context);
    });
  }
  const plugin = { id: "groundup:page", autoStart: true, activate };

  // What JupyterLab asks of a built extension. This one imports nothing, so it needs no build.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.groundup = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();

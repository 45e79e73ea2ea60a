// What JupyterLab asks of a built extension. The others are plain modules, so there is nothing to build.
(() => {
  const here = document.currentScript.src;
  let shared;
  const library = async (name) => (await Object.values(shared[name])[0].get())();

  async function get() {
    const { pluginFor } = await import(new URL("plugin.js", here));
    const ofLab = ["apputils", "coreutils", "notebook", "services"].map((name) => `@jupyterlab/${name}`);
    const libraries = await Promise.all([...ofLab, "@jupyterlite/localforage", "@lumino/widgets"].map(library));
    const plugin = pluginFor(...libraries);
    return () => ({ __esModule: true, default: plugin });
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["groundup-browser"] = { init: (scope) => (shared = scope), get };
})();

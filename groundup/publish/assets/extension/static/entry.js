// What JupyterLab asks of a built extension. The others are plain modules, so there is nothing to build.
(() => {
  const here = document.currentScript.src;
  let shared;
  const library = async (name) => (await Object.values(shared[name])[0].get())();

  async function get() {
    const { pluginFor } = await import(new URL("plugin.js", here));
    const names = ["@jupyterlab/apputils", "@jupyterlab/coreutils", "@jupyterlab/services", "@jupyterlite/localforage"];
    const plugin = pluginFor(...(await Promise.all([...names, "@lumino/widgets"].map(library))));
    return () => ({ __esModule: true, default: plugin });
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["groundup-browser"] = { init: (scope) => (shared = scope), get };
})();

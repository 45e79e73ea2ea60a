// A browser forbids a page on disk to start a worker, and Zensical's search runs in one. Zensical would fetch a
// stand-in from the network, unless it is given a file with this name. This runs the script in a hidden frame.
if (location.protocol === "file:") {
  window.Worker = class {
    constructor(address) {
      this.frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { hidden: true }));
      const inside = this.frame.contentWindow;
      inside.postMessage = (data) => setTimeout(() => this.onmessage?.({ data }));
      this.ready = new Promise((onload) => {
        inside.document.body.append(Object.assign(inside.document.createElement("script"), { src: address, onload }));
      });
    }

    postMessage(data) {
      const event = new MessageEvent("message", { data: structuredClone(data) });
      this.ready.then(() => this.frame.contentWindow?.dispatchEvent(event));
    }

    terminate() {
      this.frame.remove();
    }
  };
}

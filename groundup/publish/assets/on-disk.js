// A browser will not run Python in a page that was opened from disk, so there each button says what to do.
for (const button of location.protocol === "file:" ? document.querySelectorAll("a.in-browser") : []) {
  const advice = "To do the exercises in this browser, the site must be served: run python start.py site --serve";
  button.replaceWith(Object.assign(document.createElement("em"), { textContent: advice }));
}

// Marks up tables and pictures for the narrow rules of site.css.
for (const table of document.querySelectorAll("article table")) {
  const headings = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
  const cells = [...table.querySelectorAll("td")];
  for (const cell of cells) cell.dataset.heading = headings[cell.cellIndex];
  if (headings.length > 3 || cells.some((cell) => cell.textContent.length > 24)) table.classList.add("cards");
}

for (const image of document.querySelectorAll("article img")) {
  const frame = Object.assign(document.createElement("span"), { className: "zoom" });
  const words = Object.assign(document.createElement("span"), { className: "in-words", textContent: image.alt });
  words.ariaHidden = "true"; // a screen reader has read the alt text
  frame.onclick = () => frame.classList.toggle("open");
  image.replaceWith(frame, words);
  frame.append(image);
}

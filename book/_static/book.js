// What the theme lacks on a phone, and in a book opened from disk.

function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function fitToColumn() {
  for (const table of document.querySelectorAll(".bd-article table.table")) {
    table.classList.remove("cards");
    table.classList.toggle("cards", table.scrollWidth > table.parentElement.clientWidth + 1);
  }
  for (const formula of document.querySelectorAll(".bd-article .math")) {
    formula.style.fontSize = "";
    const room = formula.closest("div.math, p, li").clientWidth;
    const width = formula.querySelector("mjx-math")?.offsetWidth;
    if (room && width > room) formula.style.fontSize = `${(97 * room) / width}%`;
  }
}

function enlarge({ src, alt }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "enlarged";
  const button = Object.assign(document.createElement("button"), { textContent: "Close" });
  dialog.append(button, Object.assign(new Image(), { src, alt }));
  dialog.onkeydown = (event) => event.key === "Escape" && dialog.close(); // the theme swallows that key
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const download = target.closest("a[href*='_sources/'][href$='.ipynb']");
  if (target.matches(".bd-article img")) {
    enlarge(target);
  } else if (target.closest(".bd-sidebar-secondary a")) {
    target.closest("dialog")?.close();
    document.querySelectorAll("input.sidebar-toggle").forEach((box) => (box.checked = false)); // older themes
  } else if (download) {
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: `${download.href}.js` }));
  }
});
document.addEventListener("toggle", fitToColumn, true);
addEventListener("resize", fitToColumn);

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  for (const table of document.querySelectorAll(".bd-article table.table")) {
    const headings = table.querySelectorAll("thead th");
    for (const cell of table.querySelectorAll("td:not(:first-child)")) {
      const heading = Object.assign(document.createElement("span"), { className: "card-heading" });
      heading.innerHTML = headings[cell.cellIndex]?.innerHTML ?? ""; // a copy, so that formulas stay typeset
      cell.prepend(heading);
    }
  }
  fitToColumn();
  document.documentElement.dataset.fitted = "";
});

// Formulas, fonts and tables change height after the browser has looked for an anchor, or for the place that was left.
// Follow it until the reader moves.
addEventListener("DOMContentLoaded", () => {
  const anchor = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const key = `discfilt place ${location.pathname}`;
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const place = isReturn && history.state?.[key];
  const follower = new ResizeObserver(() => (place ? scrollTo(0, place) : anchor?.scrollIntoView()));
  addEventListener("scrollend", () => history.replaceState({ ...history.state, [key]: scrollY }, ""));
  follower.observe(document.querySelector(".bd-main"));
  for (const move of ["wheel", "pointerdown", "keydown"]) addEventListener(move, () => follower.disconnect());
});

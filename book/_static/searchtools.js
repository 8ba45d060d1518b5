// Replaces Sphinx's search, which finds only whole pages and needs a server for its excerpts.
document.addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!results || !query) return;
  document.querySelectorAll("input[name=q]").forEach((input) => (input.value = query));

  // Spelling, hyphens and quotes must not matter. This keeps the length, so that a hit's place is the same.
  const fold = (text) => text.toLowerCase().replace(/[’'"“”-]/g, " ").replace(/([iy])z(?=e|ation|ing)/g, "$1s");
  const words = fold(query).trim().split(/\s+/).map((word) => word.replace(/(?<=\w{3})s$/, ""));
  const pattern = (text) => new RegExp(text.split(" ").map(RegExp.escape).join("s?\\s+"), "g");
  const phrase = words.join(" ");
  const count = (text, word) => fold(text).match(pattern(word))?.length ?? 0;
  const inChapter = (page) => SECTIONS.reduce((sum, s) => sum + (s.page === page) * count(s.text, phrase), 0);
  // A section that sets a term in bold defines it. An API entry has no terms, and leads only if it is named.
  const rank = ({ title, text, page, terms }) =>
    terms === undefined
      ? 100 * (fold(title) === fold(query)) + count(title, phrase)
      : 20 * count(title, phrase) + 20 * fold(terms).split(", ").includes(phrase) + 4 * Math.sqrt(count(text, phrase)) +
        Math.sqrt(inChapter(page)) + words.filter((word) => count(title, word)).length + 3 * page.startsWith("notebooks/");
  const found = SECTIONS.filter(({ title, text }) => words.every((word) => count(`${title} ${text}`, word)))
    .map((section) => ({ ...section, rank: rank(section) }))
    .sort((a, b) => b.rank - a.rank);

  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  add(results, "p", { textContent: `Sections found: ${found.length}` });
  const list = add(results, "ul", { className: "search" });
  for (const { page, chapter, anchor, title, text } of found) {
    const item = add(list, "li");
    const href = `${page}.html?highlight=${encodeURIComponent(words.join(" "))}#${anchor}`;
    add(item, "a", { href, textContent: title === chapter ? title : `${chapter} › ${title}` });
    const at = fold(text).search(pattern(count(text, phrase) ? phrase : words[0]));
    const start = text.lastIndexOf(" ", Math.max(0, at - 80)) + 1;
    const excerpt = add(item, "p", { className: "context", textContent: `…${text.slice(start, start + 240)}…` });
    words.forEach((word) => _highlightText(excerpt, word, "highlighted"));
  }
});

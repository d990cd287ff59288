// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these.
// Which cards match the search and the filters, and where in them the words are.

/** @typedef {"format" | "namespace" | "state"} Facet */

/** @type {Record<Facet, (card: Card) => string[]>} The choices of each filter that a card is under. */
const FACETS = {
  format: (card) => [card.format],
  namespace: (card) => [card.namespace],
  state: (card) => [...(card.unused ? ["unused"] : []), ...(card.findings ? ["findings"] : [])],
};

/** Few keyboards have the sign that sizes are shown with. @param {string} text */
function folded(text) {
  return text.toLowerCase().replaceAll("×", "x");
}

/** The words of a card that can be long. @param {Card} card */
function bodyOf(card) {
  const marks = card.marks?.map((mark) => `${mark.name}\n${mark.text}`) ?? [];
  const findings = card.findings?.map((it) => `${it.message} [${it.code}]`) ?? [];
  return [card.text, ...marks, ...findings, card.problem].filter(Boolean).join("\n");
}

const searchable = GALLERY.cards.map((card) => ({
  card,
  name: folded(pathOf(card)),
  words: folded(`${card.caption ?? ""}\n${bodyOf(card)}`),
}));

/** @param {string} search */
function termsOf(search) {
  return folded(search).split(/\s+/).filter(Boolean);
}

/** The cards that have every term. Those that have all in their names come first. @param {string[]} terms */
function cardsWith(terms) {
  const found = searchable.filter(({ name, words }) =>
    terms.every((term) => name.includes(term) || words.includes(term)),
  );
  /** @param {{ name: string }} entry */
  const isNamed = ({ name }) => terms.every((term) => name.includes(term));
  const ranked = [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
  return ranked.map(({ card }) => card);
}

/** What finds any of the terms, or nothing if there are none. @param {string[]} terms */
function patternOf(terms) {
  const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(${escaped.join("|") || "(?!)"})`, "i");
}

/**
 * A text with each match marked.
 * @param {string} text
 * @param {RegExp} pattern
 */
function highlighted(text, pattern) {
  return text.split(pattern).map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece));
}

/**
 * The first match in a card's long words with a little around it, or else nothing.
 * @param {Card} card
 * @param {RegExp} pattern
 */
function snippetOf(card, pattern) {
  const body = bodyOf(card);
  const at = body.search(pattern);
  if (at < 0) return "";
  const start = Math.max(body.lastIndexOf("\n", at) + 1, at - 30);
  const passage = body.slice(start, at + 200).trim();
  return (start > 0 ? "…" : "") + passage.replace(/\s+/g, " ");
}

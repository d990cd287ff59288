// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these.
// All that an open card shows.

/** @type {Card[][]} By a card's number, the cards that use it. */
const users = GALLERY.cards.map(() => []);
for (const card of GALLERY.cards) {
  for (const number of card.uses ?? []) users[number].push(card);
}
const numbers = new Map(GALLERY.cards.map((card, number) => [card, number]));

/**
 * A text with a number before each line.
 * @param {string} text
 * @param {RegExp} pattern
 */
function numberedLines(text, pattern) {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const rows = lines.map((line) => holder("span", "line", highlighted(line, pattern)));
  return holder("pre", "", rows);
}

/**
 * @param {Finding} finding
 * @param {HTMLElement | undefined} text
 */
function findingRow({ severity, code, message, line }, text) {
  const row = make("li", {}, make("span", { className: `badge ${severity}` }, severity));
  const target = line ? text?.children[line - 1] : undefined;
  target?.classList.add(severity);
  const reveal = () => target?.scrollIntoView({ block: "center" });
  if (line) row.append(target ? button("link", reveal, `line ${line}`) : `line ${line}`, ": ");
  row.append(code ? `${message} [${code}]` : message);
  return row;
}

/**
 * Links to other cards. A long list begins closed.
 * @param {string} title
 * @param {Card[]} cards
 * @param {(card: Card) => void} follow
 */
function related(title, cards, follow) {
  if (!cards.length) return [];
  /** @param {Card} card */
  const link = (card) =>
    Object.assign(
      button("link", () => follow(card), card.name),
      { title: pathOf(card) },
    );
  const summary = make("summary", {}, `${title} (${cards.length})`);
  const links = holder("div", "links", cards.map(link));
  return [make("details", { open: cards.length <= 40 }, summary, links)];
}

/**
 * @param {Card} card
 * @param {string} href
 */
function saveLink(card, href) {
  const extension = href.slice(href.lastIndexOf("."));
  const download = card.name.replace(/\.[^.]*$/, "") + extension;
  return make("a", { className: "link", href, download }, `Save ${download}`);
}

/**
 * @param {Card} card
 * @param {RegExp} pattern
 */
function mediaOf(card, pattern) {
  if (card.legend) return [new Drawing(card, pattern).element];
  if (card.image) return [make("div", { className: "ground" }, picture(card, 640, 16))];
  if (!card.audio) return [];
  const audio = make("audio", { controls: true, src: card.audio });
  audio.onerror = () => audio.replaceWith(make("p", {}, "This browser cannot play it."));
  return [audio];
}

/**
 * @param {Card} card
 * @param {RegExp} pattern
 * @param {(card: Card) => void} follow
 */
function detailOf(card, pattern, follow) {
  const facts = [card.within, card.caption, card.format, card.namespace, sizeOf(card)];
  const files = [card.image, card.audio, ...(card.files ?? [])].filter((it) => it !== undefined);
  const notices = [
    card.excuse,
    card.grey && "It is grey because the archive has no palette.",
    card.unused && "Nothing uses it.",
  ];
  const text = card.text ? numberedLines(card.text, pattern) : undefined;
  const findings = (card.findings ?? []).map((finding) => findingRow(finding, text));
  const uses = [...new Set(card.uses)].map((number) => GALLERY.cards[number]);
  return [
    make("p", { id: "detail-facts" }, facts.filter(Boolean).join(" · ")),
    ...(card.problem ? [make("p", { className: "problem" }, card.problem)] : []),
    ...notices.flatMap((notice) => (notice ? [make("p", { className: "notice" }, notice)] : [])),
    ...mediaOf(card, pattern),
    make("p", { className: "links" }, ...files.map((file) => saveLink(card, file))),
    holder("ul", "findings", findings),
    ...related("Uses", uses, follow),
    ...related("Used by", [...new Set(users[numbers.get(card) ?? 0])], follow),
    ...(text ? [text] : []),
  ];
}

// Everything from the archive reaches the page through `textContent`, so it stays text.

/** Tiles are made this many at a time, as the reader scrolls. */
const BATCH = 120;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Node[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const filters = {
  search: byId("search", HTMLInputElement),
  format: byId("format", HTMLSelectElement),
  namespace: byId("namespace", HTMLSelectElement),
};
const list = byId("cards", HTMLUListElement);
const more = byId("more", HTMLButtonElement);
const detail = byId("detail", HTMLDialogElement);
const detailBody = byId("detail-body", HTMLDivElement);
const player = new Audio();
const nearEnd = new IntersectionObserver(
  (changes) => {
    if (changes.some((change) => change.isIntersecting)) showMore();
  },
  { rootMargin: "600px" },
);

const searchable = GALLERY.cards.map((card) => ({
  card,
  name: pathOf(card).toLowerCase(),
  words: `${card.caption ?? ""}\n${card.text ?? ""}\n${card.problem ?? ""}`.toLowerCase(),
}));

/** @type {Card[]} The cards that pass the filters. */
let matches = [];
/** The position among them of the card that is open. */
let opened = 0;

/** @param {Card} card */
function pathOf(card) {
  return card.within ? `${card.within}/${card.name}` : card.name;
}

/** @param {Card} card */
function sizeOf(card) {
  if (card.size === undefined) return "";
  return `${card.size.toLocaleString("en")} ${card.size === 1 ? "byte" : "bytes"}`;
}

/**
 * An image that is enlarged by a whole number, up to `zoom`, while it fits a square of `room`.
 * @param {string} src
 * @param {number} room
 * @param {number} zoom
 */
function picture(src, room, zoom) {
  const image = make("img", { loading: "lazy", alt: "", src });
  image.addEventListener("load", () => {
    const fit = Math.floor(room / Math.max(image.naturalWidth, image.naturalHeight));
    image.width = image.naturalWidth * Math.max(1, Math.min(zoom, fit));
    image.classList.toggle("enlarged", fit >= 1);
  });
  image.addEventListener("error", () => image.replaceWith("The browser cannot show this."));
  return image;
}

/** @param {Card} card */
function thumbnail(card) {
  if (card.problem) return make("span", { className: "problem", textContent: card.problem });
  if (card.image) return make("span", { className: "ground" }, picture(card.image, 144, 8));
  if (card.audio) return make("span", { className: "play", textContent: "▶" });
  if (card.text) return make("span", { className: "text", textContent: card.text.slice(0, 500) });
  return make("span", { className: "blank", textContent: card.format });
}

/**
 * @param {Card} card
 * @param {number} position
 */
function tile(card, position) {
  const open = () => showDetail(position);
  const view = make("button", { className: "view", type: "button" }, thumbnail(card));
  view.ariaLabel = `${card.audio ? "Play" : "Open"} ${card.name}`;
  view.addEventListener("click", () => {
    if (!card.audio) return open();
    player.src = card.audio;
    player.play().catch((error) => {
      // The next click interrupts this sound, which is no fault of the sound.
      if (error.name !== "AbortError") view.textContent = "The browser cannot play this.";
    });
  });
  const name = make("button", { className: "name", type: "button", textContent: card.name });
  name.title = pathOf(card);
  name.addEventListener("click", open);
  const kind = [card.format, card.within].filter(Boolean).join(" in ");
  return make(
    "li",
    {},
    view,
    name,
    make("span", { className: "caption", textContent: card.caption ?? sizeOf(card) }),
    make("span", { className: "kind", textContent: kind }),
  );
}

/** @param {number} position */
function showDetail(position) {
  const card = matches[position];
  if (!card) return;
  opened = position;
  player.pause();
  const facts = [card.caption, card.format, card.namespace, sizeOf(card)];
  byId("detail-name", HTMLHeadingElement).textContent = pathOf(card);
  byId("detail-facts", HTMLParagraphElement).textContent = facts.filter(Boolean).join(" · ");
  const parts = [];
  if (card.problem) parts.push(make("p", { className: "problem", textContent: card.problem }));
  if (card.image) {
    const link = {
      className: "ground",
      href: card.image,
      target: "_blank",
      title: "Open the file",
    };
    parts.push(make("a", link, picture(card.image, 640, 16)));
  }
  if (card.audio) parts.push(make("audio", { controls: true, src: card.audio }));
  if (card.text) parts.push(make("pre", { textContent: card.text }));
  detailBody.replaceChildren(...parts);
  if (!detail.open) detail.showModal();
}

function showMore() {
  const start = list.childElementCount;
  list.append(...matches.slice(start, start + BATCH).map((card, at) => tile(card, start + at)));
  more.hidden = list.childElementCount === matches.length;
  // Observing anew reports at once, so a tall window keeps filling.
  nearEnd.disconnect();
  nearEnd.observe(more);
}

function applyFilters() {
  const terms = filters.search.value.toLowerCase().split(/\s+/);
  const chosen = searchable.filter(
    ({ card, name, words }) =>
      ["", card.format].includes(filters.format.value) &&
      ["", card.namespace].includes(filters.namespace.value) &&
      terms.every((term) => name.includes(term) || words.includes(term)),
  );
  /** @param {{ name: string }} entry */
  const isNamed = ({ name }) => terms.every((term) => name.includes(term));
  const ranked = [...chosen.filter(isNamed), ...chosen.filter((entry) => !isNamed(entry))];
  matches = ranked.map(({ card }) => card);
  byId("count", HTMLOutputElement).value = `${matches.length} of ${GALLERY.cards.length}`;
  list.replaceChildren();
  scrollTo(0, 0);
  showMore();
}

/** The filters are kept in the address, so that a view can be reloaded or shared. */
function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const [key, control] of Object.entries(filters)) control.value = saved.get(key) ?? "";
  applyFilters();
}

function writeAddress() {
  const set = Object.entries(filters).filter(([, control]) => control.value);
  const saved = new URLSearchParams(set.map(([key, control]) => [key, control.value]));
  history.replaceState(null, "", `#${saved}`);
}

/** @param {"format" | "namespace"} key */
function listChoices(key) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const card of GALLERY.cards) counts.set(card[key], (counts.get(card[key]) ?? 0) + 1);
  for (const value of [...counts.keys()].sort()) {
    filters[key].append(new Option(`${value} (${counts.get(value)})`, value));
  }
}

document.title = GALLERY.title;
byId("title", HTMLHeadingElement).textContent = GALLERY.title;
listChoices("format");
listChoices("namespace");
for (const control of Object.values(filters)) {
  control.addEventListener("input", () => {
    applyFilters();
    writeAddress();
  });
}
more.addEventListener("click", showMore);
byId("previous", HTMLButtonElement).addEventListener("click", () => showDetail(opened - 1));
byId("next", HTMLButtonElement).addEventListener("click", () => showDetail(opened + 1));
byId("close", HTMLButtonElement).addEventListener("click", () => detail.close());
detail.addEventListener("close", () => {
  if (!detail.open) detailBody.replaceChildren();
});
detail.addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLAudioElement) return;
  if (event.key === "ArrowLeft") showDetail(opened - 1);
  if (event.key === "ArrowRight") showDetail(opened + 1);
});
addEventListener("hashchange", readAddress);
readAddress();

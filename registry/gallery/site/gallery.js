// Keeps the grid, the filters and the open card in step with each other and with the address.

/** Tiles are made this many at a time, as the reader scrolls. */
const BATCH = 120;
/** @type {Record<string, string>} */
const CHOICE_LABELS = { unused: "Unused", findings: "With findings" };

const search = byId("search", HTMLInputElement);
const facets = /** @type {Facet[]} */ (Object.keys(FACETS));
const filters = facets.map((facet) => ({ facet, control: byId(facet, HTMLSelectElement) }));
const controls = [search, ...filters.map(({ control }) => control)];
const list = byId("cards", HTMLUListElement);
const more = byId("more", HTMLButtonElement);
const detail = byId("detail", HTMLDialogElement);
const detailBody = byId("detail-body", HTMLDivElement);
const nearEnd = new IntersectionObserver(
  (changes) => {
    if (changes.some((change) => change.isIntersecting)) showMore();
  },
  { rootMargin: "600px" },
);

/** @type {Map<string, Card>} By what the address calls them: the path, numbered if it repeats. */
const addressed = new Map();
/** @type {Map<string, number>} */
const repeats = new Map();
for (const card of GALLERY.cards) {
  const count = (repeats.get(pathOf(card)) ?? 0) + 1;
  repeats.set(pathOf(card), count);
  addressed.set(count > 1 ? `${pathOf(card)}@${count}` : pathOf(card), card);
}
const addresses = new Map([...addressed].map(([address, card]) => [card, address]));

/** @type {Card[]} The cards that pass the search and the filters. */
let matches = [];
let pattern = patternOf([]);
/** @type {Card | undefined} */
let opened;
/** @type {string | undefined} The search and the filters that the grid shows, as an address. */
let shown;

function showMore() {
  const start = list.childElementCount;
  const next = matches.slice(start, start + BATCH);
  list.append(...next.map((card) => tile(card, pattern, () => openCard(card))));
  more.hidden = list.childElementCount === matches.length;
  // Observing anew reports at once, so a tall window keeps filling.
  nearEnd.disconnect();
  nearEnd.observe(more);
}

/**
 * The cards that pass every filter but one.
 * @param {Card[]} cards
 * @param {Facet} [but]
 */
function passing(cards, but) {
  const set = filters.filter(({ facet, control }) => facet !== but && control.value);
  const tests = set.map(({ facet, control: { value } }) => ({ choices: FACETS[facet], value }));
  return cards.filter((card) => tests.every(({ choices, value }) => choices(card).includes(value)));
}

/** Puts beside each choice how many cards it would leave. @param {Card[]} found */
function countChoices(found) {
  for (const { facet, control } of filters) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const choice of passing(found, facet).flatMap(FACETS[facet])) {
      counts.set(choice, (counts.get(choice) ?? 0) + 1);
    }
    for (const option of [...control.options].slice(1)) {
      const label = CHOICE_LABELS[option.value] ?? option.value;
      option.textContent = `${label} (${counts.get(option.value) ?? 0})`;
    }
  }
}

function showGrid() {
  if (shown === addressOf()) return;
  shown = addressOf();
  const terms = termsOf(search.value);
  const found = cardsWith(terms);
  [matches, pattern] = [passing(found), patternOf(terms)];
  countChoices(found);
  byId("count", HTMLOutputElement).value = `${matches.length} of ${GALLERY.cards.length}`;
  byId("nothing", HTMLParagraphElement).hidden = matches.length > 0;
  stopSound();
  list.replaceChildren();
  scrollTo(0, 0);
  showMore();
}

/** What the arrows step through. A link can lead to a card that is not among the matches. */
function sequence() {
  return opened && matches.includes(opened) ? matches : GALLERY.cards;
}

/** @param {Card | undefined} card */
function showCard(card) {
  opened = card;
  stopSound();
  if (!card) {
    detailBody.replaceChildren();
    return detail.close();
  }
  const heading = byId("detail-name", HTMLHeadingElement);
  [heading.textContent, heading.title] = [card.name, pathOf(card)];
  const position = `${sequence().indexOf(card) + 1} of ${sequence().length}`;
  byId("position", HTMLOutputElement).value = position;
  detailBody.replaceChildren(...detailOf(card, pattern, openCard));
  if (!detail.open) detail.showModal();
  if (!detail.querySelector("header button:focus")) detailBody.focus();
  detailBody.scrollTo(0, 0);
  detailBody.querySelector("mark")?.scrollIntoView({ block: "center" });
}

/** @param {Card} [card] */
function addressOf(card) {
  const set = controls.filter((control) => control.value);
  const address = new URLSearchParams(set.map((control) => [control.id, control.value]));
  if (card) address.set("card", addresses.get(card) ?? "");
  return `#${address}`;
}

/** How many entries of the history lie between this one and the grid. @returns {number} */
function depth() {
  return history.state?.depth ?? 0;
}

/** Opens a card, so that Back returns to what was shown before. @param {Card} card */
function openCard(card) {
  history.pushState({ depth: depth() + 1 }, "", addressOf(card));
  showCard(card);
}

/** @param {number} by */
function step(by) {
  const card = opened && sequence()[sequence().indexOf(opened) + by];
  if (!card) return;
  history.replaceState(history.state, "", addressOf(card));
  showCard(card);
}

function closeCard() {
  if (!opened) return;
  showCard(undefined);
  history.go(-depth());
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) control.value = address.get(control.id) ?? "";
  showGrid();
  const card = addressed.get(address.get("card") ?? "");
  if (!card || depth() > 0) return showCard(card);
  // A link from elsewhere gets the grid behind it, for Back to return to.
  history.replaceState(null, "", addressOf());
  openCard(card);
}

function readControls() {
  history.replaceState(null, "", addressOf());
  showGrid();
}

document.title = GALLERY.title;
byId("title", HTMLHeadingElement).textContent = GALLERY.title;
byId("no-palette", HTMLParagraphElement).hidden = !GALLERY.cards.some((card) => card.grey);
for (const { facet, control } of filters) {
  const choices =
    facet === "state" ? Object.keys(CHOICE_LABELS) : GALLERY.cards.flatMap(FACETS[facet]);
  control.append(...[...new Set(choices)].sort().map((choice) => new Option(choice, choice)));
}
for (const control of controls) control.oninput = readControls;
byId("clear", HTMLButtonElement).onclick = () => {
  for (const control of controls) control.value = "";
  readControls();
};
more.onclick = showMore;
byId("previous", HTMLButtonElement).onclick = () => step(-1);
byId("next", HTMLButtonElement).onclick = () => step(1);
byId("close", HTMLButtonElement).onclick = closeCard;
detail.oncancel = closeCard;
// The page listens, and not the dialog, since the focus leaves that with the part that had it.
addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLAudioElement || event.altKey || event.metaKey) return;
  if (event.key === "ArrowLeft") step(-1);
  if (event.key === "ArrowRight") step(1);
});
addEventListener("popstate", readAddress);
readAddress();

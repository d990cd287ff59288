// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these.
// Everything from the archive reaches the page as a text node, so it stays text.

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
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * An element of any number of children, which are too many to pass one by one.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function holder(tag, className, children) {
  const element = make(tag, {});
  element.className = className;
  for (const child of children) element.append(child);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} onclick
 * @param {(Node | string)[]} children
 */
function button(className, onclick, ...children) {
  return make("button", { className, type: "button", onclick }, ...children);
}

/** @param {Card} card */
function pathOf(card) {
  return card.within ? `${card.within}/${card.name}` : card.name;
}

/** @param {Card} card */
function sizeOf(card) {
  if (card.size === undefined) return "";
  return `${card.size.toLocaleString("en")} ${card.size === 1 ? "byte" : "bytes"}`;
}

/** @param {Card} card */
function spriteOf(card) {
  return card.namespace === "sprites" ? card.name.slice(0, 4).toUpperCase() : null;
}

/** @type {Map<string, number>} The longest side among each sprite's pictures. */
const spriteSides = new Map();
for (const card of GALLERY.cards) {
  const sprite = spriteOf(card);
  if (!sprite || !card.pixels) continue;
  spriteSides.set(sprite, Math.max(spriteSides.get(sprite) ?? 0, ...card.pixels));
}

/**
 * A card's image, to fit a square of `room`. It is enlarged only by a whole number, up to `zoom`,
 * and all the pictures of one sprite by the same.
 * @param {Card} card
 * @param {number} room
 * @param {number} zoom
 */
function picture(card, room, zoom) {
  const image = make("img", { loading: "lazy", alt: "", src: card.image ?? "" });
  if (card.pixels) {
    const fit = room / (spriteSides.get(spriteOf(card) ?? "") ?? Math.max(...card.pixels));
    const scale = fit >= 1 ? Math.min(zoom, Math.floor(fit)) : fit;
    image.width = Math.max(1, Math.round(card.pixels[0] * scale));
    image.classList.toggle("enlarged", scale >= 1);
  }
  image.onerror = () => image.replaceWith("This browser cannot show the picture.");
  return image;
}

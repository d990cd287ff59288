// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these.
// A drawing that can be zoomed and dragged, with numbered marks that match a list.

const MOST_ZOOM = 32;
/** The zoom at which a thing is shown when its entry in the list is clicked. */
const CLOSE_ZOOM = 4;
/** The side of the square that a mark's number has to itself, in pixels. */
const MARK_CELL = 26;

class Drawing {
  zoom = 1;
  /** The point of the picture that is in the middle of the window, each from 0 to 1. */
  centre = [0.5, 0.5];
  /** @type {Map<number, [number, number]>} Where each finger or the mouse last was. */
  pointers = new Map();

  /**
   * @param {Card} card
   * @param {RegExp} pattern
   */
  constructor(card, pattern) {
    this.image = make("img", { alt: `Map ${card.name}`, src: card.image ?? "", draggable: false });
    this.marks = (card.marks ?? []).map((mark, at) => {
      const number = () => make("span", { className: "number" }, `${at + 1}`);
      const pin = button("pin", () => this.choose(at, false), number());
      pin.ariaLabel = `Mark ${at + 1}: ${mark.name}`;
      const words = holder("span", "", [
        holder("b", "", highlighted(mark.name, pattern)),
        ...highlighted(`\n${mark.text}`, pattern),
      ]);
      const entry = button("entry", () => this.choose(at, true), number(), words);
      return { at: mark.at, pin, entry, leader: make("span", { className: "leader" }) };
    });
    const pins = this.marks.flatMap(({ leader, pin }) => [leader, pin]);
    this.sheet = holder("div", "sheet", [this.image, ...pins]);
    this.window = make("div", { className: "window" }, this.sheet);
    this.listen();

    const tools = [
      this.tool("Zoom in", "+", () => this.zoomBy(2)),
      this.tool("Zoom out", "−", () => this.zoomBy(0.5)),
      this.tool("Whole map", "Whole map", () => this.lookAt([0.5, 0.5], 1)),
    ];
    const legend = (card.legend ?? []).map(([colour, meaning]) => {
      const swatch = make("span", { className: "swatch" });
      swatch.style.background = colour;
      return make("span", {}, swatch, meaning);
    });
    const map = make("div", {}, this.window, holder("div", "legend", [...tools, ...legend]));
    const entries = this.marks.map(({ entry }) => entry);
    const list = entries.length ? [holder("div", "entries", entries)] : [];
    this.element = make("div", { className: "drawing" }, map, ...list);
  }

  /**
   * @param {string} label
   * @param {string} sign
   * @param {() => void} use
   */
  tool(label, sign, use) {
    return Object.assign(button("", use, sign), { ariaLabel: label });
  }

  listen() {
    this.image.onload = () => this.lookAt(this.centre, this.zoom);
    new ResizeObserver(() => this.lookAt(this.centre, this.zoom)).observe(this.window);
    this.window.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, [event.clientX, event.clientY]);
    };
    this.window.onpointerdown = (event) => {
      if (event.target instanceof Element && event.target.closest(".pin")) return;
      this.window.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.clientX, event.clientY]);
    };
    this.window.onpointermove = (event) => this.drag(event);
    this.window.onlostpointercapture = (event) => this.pointers.delete(event.pointerId);
  }

  /** One finger moves the picture, and two zoom it. @param {PointerEvent} event */
  drag(event) {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = /** @type {[number, number]} */ ([event.clientX, event.clientY]);
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers.values()].find((point) => point !== to);
    if (other) {
      /** @param {number[]} point */
      const reach = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
      return this.zoomBy(reach(to) / reach(from), other);
    }
    const size = this.size();
    this.centre = this.centre.map((at, axis) => at - (to[axis] - from[axis]) / size[axis]);
    this.move();
  }

  /** The picture's width and height on the screen. */
  size() {
    const [width, height] = [this.image.naturalWidth || 1, this.image.naturalHeight || 1];
    const fit = Math.min(this.window.clientWidth / width, this.window.clientHeight / height);
    return [width * fit * this.zoom, height * fit * this.zoom];
  }

  /**
   * @param {number} factor
   * @param {number[]} [fixed] A point of the screen that keeps what it shows.
   */
  zoomBy(factor, fixed) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor));
    const { x, y, width, height } = this.window.getBoundingClientRect();
    const [middle, size] = [[x + width / 2, y + height / 2], this.size()];
    /** @param {number} axis */
    const away = (axis) => ((fixed ?? middle)[axis] - middle[axis]) / size[axis];
    const centre = this.centre.map((at, axis) => at + away(axis) * (1 - this.zoom / zoom));
    this.lookAt(centre, zoom);
  }

  /**
   * @param {number[]} centre
   * @param {number} zoom
   */
  lookAt(centre, zoom) {
    if (!this.window.clientWidth) return;
    [this.centre, this.zoom] = [centre, zoom];
    const [width, height] = this.size();
    Object.assign(this.sheet.style, { width: `${width}px`, height: `${height}px` });
    this.placeMarks(width, height);
    this.move();
  }

  move() {
    this.centre = this.centre.map((at) => Math.min(1, Math.max(0, at)));
    this.sheet.style.translate = this.centre.map((at) => `${-100 * at}%`).join(" ");
  }

  /**
   * Puts each number in a free square near its thing, so that none covers another.
   * @param {number} width
   * @param {number} height
   */
  placeMarks(width, height) {
    const grid = new MarkGrid();
    for (const { at, pin, leader } of this.marks) {
      const [x, y] = [at[0] * width, at[1] * height];
      const [left, top] = grid.place(x, y);
      Object.assign(pin.style, { left: `${left}px`, top: `${top}px` });
      Object.assign(leader.style, {
        left: `${x}px`,
        top: `${y}px`,
        width: `${Math.hypot(left - x, top - y)}px`,
        rotate: `${Math.atan2(top - y, left - x)}rad`,
      });
    }
  }

  /**
   * @param {number} chosen
   * @param {boolean} isFromList
   */
  choose(chosen, isFromList) {
    this.marks.forEach(({ pin, entry }, at) => {
      for (const element of [pin, entry]) element.ariaPressed = `${at === chosen}`;
    });
    const { at, entry } = this.marks[chosen];
    if (isFromList) this.lookAt(at, Math.max(this.zoom, CLOSE_ZOOM));
    (isFromList ? this.window : entry).scrollIntoView({ block: "nearest" });
  }
}

class MarkGrid {
  /** @type {Set<string>} */
  taken = new Set();
  /** @type {Map<string, number>} The ring around each square in which its last search ended. */
  searched = new Map();

  /**
   * The middle of a free square near a point.
   * @param {number} x
   * @param {number} y
   */
  place(x, y) {
    const [column, row] = [x, y].map((at) => Math.floor(at / MARK_CELL));
    const home = `${column},${row}`;
    for (let ring = this.searched.get(home) ?? 1; ; ring++) {
      this.searched.set(home, ring);
      for (let step = -ring; step < ring; step++) {
        const sides = [
          [step + 1, -ring],
          [ring, step + 1],
          [step, ring],
          [-ring, step],
        ];
        const cells = sides.map(([across, down]) => [column + across, row + down]);
        const free = cells.find((cell) => !this.taken.has(`${cell}`));
        if (!free) continue;
        this.taken.add(`${free}`);
        return free.map((at) => (at + 0.5) * MARK_CELL);
      }
    }
  }
}

// biome-ignore-all lint/correctness/noUnusedVariables: the other scripts use these.
// A card as it is in the grid, and the one player that all of those share.

const player = new Audio();
/** @type {(() => void) | null} Shows that the sound which was playing has stopped. */
let showStopped = null;

function stopSound() {
  player.pause();
  showStopped?.();
  showStopped = null;
}
player.onended = stopSound;

/**
 * A button that plays a sound, and stops it while it plays.
 * @param {Card} card
 * @param {string} audio
 */
function playButton(card, audio) {
  const sign = make("span", { className: "play" });
  /** @param {boolean} isPlaying */
  const show = (isPlaying) => {
    sign.textContent = isPlaying ? "■" : "▶";
    view.classList.toggle("playing", isPlaying);
    view.ariaLabel = `${isPlaying ? "Stop" : "Play"} ${card.name}`;
  };
  const toggle = () => {
    const wasPlaying = view.classList.contains("playing");
    stopSound();
    if (wasPlaying) return;
    show(true);
    showStopped = () => show(false);
    player.src = audio;
    player.play().catch((error) => {
      // The next click interrupts this sound, which is no fault of the sound.
      if (error.name === "AbortError") return;
      stopSound();
      sign.className = "blank";
      sign.textContent = "This browser cannot play it. Its card has the file.";
    });
  };
  const view = button("view", toggle, sign);
  show(false);
  return view;
}

/**
 * @param {Card} card
 * @param {RegExp} pattern
 */
function thumbnail(card, pattern) {
  if (card.problem) return make("span", { className: "problem" }, card.problem);
  if (card.image) return make("span", { className: "ground" }, picture(card, 144, 8));
  const snippet = snippetOf(card, pattern);
  if (snippet) return holder("span", "text snippet", highlighted(snippet, pattern));
  if (card.text) return make("span", { className: "text" }, card.text.slice(0, 500));
  return make("span", { className: "blank" }, card.excuse ?? card.format);
}

/** @param {Card} card */
function badges(card) {
  /** @type {[string, string][]} */
  const labels = [];
  for (const severity of ["error", "warning", "note"]) {
    const count = card.findings?.filter((it) => it.severity === severity).length;
    if (count) labels.push([severity, `${count} ${severity}${count === 1 ? "" : "s"}`]);
  }
  if (card.unused) labels.push(["note", "unused"]);
  if (card.grey) labels.push(["note", "no palette"]);
  return labels.map(([kind, label]) => make("span", { className: `badge ${kind}` }, label));
}

/**
 * @param {Card} card
 * @param {RegExp} pattern
 * @param {() => void} open
 */
function tile(card, pattern, open) {
  const view = card.audio
    ? playButton(card, card.audio)
    : button("view", open, thumbnail(card, pattern));
  view.ariaLabel ??= `Open ${card.name}`;
  const name = button("name", open, ...highlighted(card.name, pattern));
  name.title = pathOf(card);
  const kind = [card.format, card.within].filter(Boolean).join(" in ");
  return make(
    "li",
    {},
    view,
    name,
    make("span", { className: "caption" }, card.caption ?? sizeOf(card)),
    make("span", { className: "kind" }, kind),
    make("span", { className: "badges" }, ...badges(card)),
  );
}

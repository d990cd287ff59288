/** One tile of the page, as `src/card.rs` writes it. */
interface Card {
  name: string;
  within?: string;
  format: string;
  namespace: string;
  caption?: string;
  size?: number;
  text?: string;
  image?: string;
  audio?: string;
  problem?: string;
}

/** What `cards.js` defines. */
declare const GALLERY: { title: string; cards: Card[] };

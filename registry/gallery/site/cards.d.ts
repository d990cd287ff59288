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
  pixels?: [number, number];
  grey?: boolean;
  marks?: Mark[];
  legend?: [colour: string, meaning: string][];
  audio?: string;
  excuse?: string;
  problem?: string;
  files?: string[];
  uses?: number[];
  unused?: boolean;
  findings?: Finding[];
}

interface Mark {
  at: [number, number];
  name: string;
  text: string;
}

interface Finding {
  severity: string;
  code: string | null;
  message: string;
  line: number | null;
}

/** What `cards.js` defines. */
declare const GALLERY: { title: string; cards: Card[] };

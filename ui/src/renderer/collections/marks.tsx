// Tones and badges. A tone always has a glyph and a word; a badge's own colour means nothing but "the same as that".

import "./marks.css";
import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { Tone } from "../../api/bindings";

const GLYPHS = { ok: [CircleCheck, "OK"], warn: [TriangleAlert, "Warning"], fail: [CircleAlert, "Problem"] } as const;

export function ToneGlyph({ tone }: { tone: Tone }) {
  if (tone === "muted") return null;
  const [Glyph, word] = GLYPHS[tone];
  return <Glyph className="tone-glyph" role="img" aria-hidden={false} aria-label={word} />;
}

const HUES = 8;

/** By its place in a fixed list, so that neighbours differ, or else by its letters. Either way it never changes. */
export function hueOf(text: string, choices: string[]): number {
  const place = choices.indexOf(text);
  return (place >= 0 ? place : [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0)) % HUES;
}

/** With neither `choices` nor a tone it is grey. */
export function Chip({ text, choices, tone }: { text: string; choices?: string[]; tone?: Tone | null }) {
  return (
    <span
      className="badge row-badge"
      data-status={tone ?? undefined}
      data-hue={tone ? undefined : choices && hueOf(text, choices)}
    >
      {tone && <ToneGlyph tone={tone} />}
      <span className="clip">{text}</span>
    </span>
  );
}

// What each event at the table sounds like.
import { strike, swish } from "./synth.js";

/** A soft mallet on a bar. */
function chime(out, at, note, level, length) {
  strike(out, at, note, { level, length, overtones: { 1: 1, 2: 0.2, 4: 0.05 } });
}

export const EFFECTS = {
  deal(out, at) {
    for (let card = 0; card < 7; card++) {
      const flick = at + card * 0.075 + Math.random() * 0.012;
      swish(out, flick, { from: 3000, to: 1300, level: 0.6, attack: 0.012, length: 0.12 });
    }
  },
  draw(out, at) {
    swish(out, at, { from: 1100, to: 3400, level: 0.55, attack: 0.07, length: 0.26 });
  },
  discard(out, at) {
    swish(out, at, { from: 2800, to: 1200, level: 0.35, attack: 0.04, length: 0.14 });
    swish(out, at + 0.06, { from: 1100, to: 400, level: 1, attack: 0.003, length: 0.11 });
    strike(out, at + 0.06, 50, { level: 0.2, length: 0.09 });
  },
  turn(out, at) {
    chime(out, at, 72, 0.2, 0.8);
    chime(out, at + 0.13, 77, 0.2, 1.2);
  },
  win(out, at) {
    [65, 69, 72, 77].forEach((note, step) => chime(out, at + step * 0.095, note, 0.2, 0.9));
    [53, 60, 69, 74, 79, 81].forEach((note, step) => chime(out, at + 0.44 + step * 0.022, note, 0.11, 2));
  },
  lose(out, at) {
    [69, 65, 62].forEach((note, step) => chime(out, at + step * 0.2, note, 0.16, 0.8 + step * 0.3));
  },
  hurry(out, at) {
    for (const beat of [0, 0.16, 0.32]) chime(out, at + beat, 84, 0.18, 0.14);
  },
  refused(out, at) {
    chime(out, at, 57, 0.3, 0.18);
    chime(out, at + 0.11, 55, 0.3, 0.24);
  },
};

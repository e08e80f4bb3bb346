// Background music: a quiet lounge trio that improvises over sixteen bars. Loaded by sound.js when wanted.
import { strike, swish } from "./synth.js";

const BEAT = 60 / 76; // Seconds.
const SWING = 0.64; // Where the off-beat falls within a beat.
const LEVEL = 0.3;
const LOOKAHEAD = 1; // Seconds scheduled early, so that a busy page never makes the band stumble.

// MIDI notes: the bass's root, then the chord that the piano holds. The key is F, like the effects.
const CHORDS = {
  F: [41, 57, 60, 64, 67],
  Dm: [38, 53, 57, 60, 64],
  Gm: [43, 53, 57, 58, 62],
  C7: [36, 52, 57, 58, 62],
  Am: [45, 55, 60, 64, 67],
  D7: [38, 54, 57, 60, 63],
  Bb: [46, 53, 57, 60, 62],
  Eb7: [39, 55, 58, 61, 65],
};
const BARS = "F Dm Gm C7 Am D7 Gm C7 Bb Eb7 Am Dm Gm C7 F C7".split(" ").map((name) => CHORDS[name]);
const PIANO_RHYTHMS = [[0], [0, 1 + SWING], [0, 2 + SWING], [SWING, 2]];
const MELODY_RHYTHMS = [[], [1, 1 + SWING, 2], [SWING, 1, 2 + SWING], [0, 2], [2, 2 + SWING, 3], [0, SWING, 1 + SWING]];

const pick = (choices) => choices[Math.floor(Math.random() * choices.length)];

/** A band that plays into `output`. It rests while the tab is hidden. */
export function createBand(output) {
  const { context } = output;
  let wanted = false;
  let stage, timer, nextBarAt;
  let bar = 0;
  let melodyStep = 2;

  const touch = (at, note, level, length, overtones) =>
    strike(stage, at, note, { level: level * (0.8 + Math.random() * 0.3), length, overtones });
  const brush = (at, level, length) => swish(stage, at, { from: 5200, to: 4800, level, attack: 0.02, length });

  function playBar(start) {
    const [root, ...chord] = BARS[bar];
    bar = (bar + 1) % BARS.length;
    const at = (beat) => start + beat * BEAT + Math.random() * 0.012;
    const bass = (beat, note, length) => touch(at(beat), note, 0.26, length, { 1: 1, 2: 0.45, 3: 0.15 });

    bass(0, root, 2.6);
    bass(2, root + pick([7, 7, 12]), 2);
    if (Math.random() < 0.4) bass(3 + SWING, BARS[bar][0] + pick([-1, 1]), 0.5);

    for (const beat of pick(PIANO_RHYTHMS)) {
      chord.forEach((note, finger) => touch(at(beat) + finger * 0.016, note, 0.07, 3.8, { 1: 1, 2: 0.25 }));
    }

    // The vibraphone wanders over the chord's own notes, and breathes at the end of each phrase.
    for (const beat of bar % 4 ? pick(MELODY_RHYTHMS) : [0]) {
      melodyStep = pick([melodyStep - 1, melodyStep + 1].filter((step) => step in chord));
      touch(at(beat), chord[melodyStep] + 12, 0.11, 2.4, { 1: 1, 4: 0.08 });
    }

    for (const beat of [1, 3]) {
      brush(at(beat), 0.05, 0.4);
      brush(at(beat + SWING), 0.025, 0.15);
    }
  }

  function schedule() {
    nextBarAt = Math.max(nextBarAt, context.currentTime + 0.05);
    if (nextBarAt > context.currentTime + LOOKAHEAD) return;
    playBar(nextBarAt);
    nextBarAt += 4 * BEAT;
  }

  function start() {
    stage = new GainNode(context, { gain: 0 });
    stage.gain.setTargetAtTime(LEVEL, context.currentTime, 0.4);
    stage.connect(output);
    nextBarAt = 0;
    schedule();
    timer = setInterval(schedule, 250);
  }

  function stop() {
    clearInterval(timer);
    // Notes already scheduled fade with their own stage, so a quick restart never plays over them.
    const leaving = stage;
    stage = null;
    leaving.gain.setTargetAtTime(0, context.currentTime, 0.1);
    setTimeout(() => leaving.disconnect(), 1000);
  }

  function update() {
    const playing = wanted && !document.hidden;
    if (playing && !stage) start();
    if (!playing && stage) stop();
  }

  document.addEventListener("visibilitychange", update);
  return {
    setPlaying(playing) {
      wanted = playing;
      update();
    },
  };
}

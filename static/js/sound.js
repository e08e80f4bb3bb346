// Sound effects, synthesised with Web Audio, and the player's remembered sound settings.

const STORAGE_KEY = "ginricky.sound";
const DEFAULTS = { volume: 0.6, muted: false, music: false };
const LATEST_START_MS = 300; // A sound that would come later than this no longer matches the screen.

let current = stored();
let gestured = false;
let context, output, noise, band;

/** The settings in force: `{volume, muted, music}`, with volume from 0 to 1. */
export function settings() {
  return { ...current };
}

/** Apply and remember any of the settings. Values of the wrong kind are ignored. */
export function configure(partial) {
  current = merged(current, partial);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(current));
  } catch {
    // Storage is blocked or full: the settings last as long as the page.
  }
  apply();
}

/** Play one of EFFECTS. Silent when muted, and until the player has touched the page. */
export function play(name) {
  if (!Object.hasOwn(EFFECTS, name) || !context || !audible()) return;
  const asked = performance.now();
  const start = () => {
    if (performance.now() - asked < LATEST_START_MS) EFFECTS[name](context.currentTime + 0.01);
  };
  if (context.state === "running") start();
  else wake().then(start);
}

function merged(base, changes) {
  const { volume, muted, music } = changes ?? {};
  const level = Number.parseFloat(volume); // A slider's value is a string.
  return {
    volume: Number.isFinite(level) ? Math.min(1, Math.max(0, level)) : base.volume,
    muted: typeof muted === "boolean" ? muted : base.muted,
    music: typeof music === "boolean" ? music : base.music,
  };
}

function stored() {
  try {
    return merged(DEFAULTS, JSON.parse(localStorage.getItem(STORAGE_KEY)));
  } catch {
    return DEFAULTS;
  }
}

function audible() {
  return !current.muted && current.volume > 0;
}

function wake() {
  return context.resume().catch(() => {}); // With no output device the game is simply silent.
}

function open() {
  context = new AudioContext();
  output = new GainNode(context, { gain: 0 });
  // Ten games can end at once; the limiter keeps their sum from clipping.
  const limiter = new DynamicsCompressorNode(context, { threshold: -9, knee: 0, ratio: 20, attack: 0 });
  output.connect(limiter).connect(context.destination);
  noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
  noise.copyToChannel(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1), 0);
}

function apply() {
  if (!context && gestured && audible() && window.AudioContext) open();
  if (!context) return;
  if (audible() && context.state !== "running") wake();
  // Squared, so that the slider feels even to the ear.
  output.gain.setTargetAtTime(audible() ? current.volume ** 2 : 0, context.currentTime, 0.01);
  if (current.music && audible()) {
    band ??= import("./music.js").then(
      (music) => music.createBand(output, noise),
      () => null, // Offline: the effects still work.
    );
  }
  band?.then((loaded) => loaded?.setPlaying(current.music && audible()));
}

/** A way to the output that rises to `level` and then dies away. */
function envelope(at, { level, attack, length }) {
  const node = new GainNode(context, { gain: 0 });
  node.gain.setValueAtTime(0, at);
  node.gain.linearRampToValueAtTime(level, at + attack);
  node.gain.exponentialRampToValueAtTime(0.001, at + length);
  node.connect(output);
  return node;
}

/** Paper on paper: a breath of noise whose pitch slides between two frequencies. */
function swish(at, { from, to, ...shape }) {
  const source = new AudioBufferSourceNode(context, { buffer: noise, loop: true });
  const filter = new BiquadFilterNode(context, { type: "bandpass", Q: 0.9 });
  const soften = new BiquadFilterNode(context, { type: "lowpass", frequency: 5000 });
  filter.frequency.setValueAtTime(from * (0.9 + Math.random() * 0.2), at); // No two cards sound alike.
  filter.frequency.exponentialRampToValueAtTime(to, at + shape.length);
  source.connect(filter).connect(soften).connect(envelope(at, shape));
  source.start(at, Math.random());
  source.stop(at + shape.length);
}

function tone(at, frequency, shape) {
  const source = new OscillatorNode(context, { frequency });
  source.connect(envelope(at, { attack: 0.006, ...shape }));
  source.start(at);
  source.stop(at + shape.length);
}

/** A soft mallet on a bar, at a MIDI note: the overtones fade before the fundamental. */
function chime(at, note, level, length) {
  const frequency = 440 * 2 ** ((note - 69) / 12);
  tone(at, frequency, { level, length });
  tone(at, frequency * 2, { level: level / 5, length: length / 2 });
  tone(at, frequency * 4, { level: level / 12, length: length / 6 });
}

const EFFECTS = {
  deal(at) {
    for (let card = 0; card < 7; card++) {
      const flick = at + card * 0.075 + Math.random() * 0.012;
      swish(flick, { from: 3000, to: 1300, level: 0.6, attack: 0.012, length: 0.12 });
    }
  },
  draw(at) {
    swish(at, { from: 1100, to: 3400, level: 0.55, attack: 0.07, length: 0.26 });
  },
  discard(at) {
    swish(at, { from: 2800, to: 1200, level: 0.35, attack: 0.04, length: 0.14 });
    swish(at + 0.06, { from: 1100, to: 400, level: 1, attack: 0.003, length: 0.11 });
    tone(at + 0.06, 150, { level: 0.2, length: 0.09 });
  },
  turn(at) {
    chime(at, 72, 0.2, 0.8);
    chime(at + 0.13, 77, 0.2, 1.2);
  },
  win(at) {
    [65, 69, 72, 77].forEach((note, step) => chime(at + step * 0.095, note, 0.2, 0.9));
    [53, 60, 69, 74, 79, 81].forEach((note, step) => chime(at + 0.44 + step * 0.022, note, 0.11, 2));
  },
  lose(at) {
    [69, 65, 62].forEach((note, step) => chime(at + step * 0.2, note, 0.16, 0.8 + step * 0.3));
  },
  refused(at) {
    chime(at, 57, 0.3, 0.18);
    chime(at + 0.11, 55, 0.3, 0.24);
  },
};

// Browsers allow audio only after a gesture, and phones suspend it again, so every gesture is a chance to wake.
function onGesture(event) {
  // Some keys, such as Escape, do not count as one.
  if (!event.isTrusted || navigator.userActivation?.hasBeenActive === false) return;
  gestured = true;
  if (context?.state !== "running") apply();
}

for (const type of ["pointerup", "click", "keydown"]) addEventListener(type, onGesture, { capture: true });

addEventListener("storage", ({ key }) => {
  if (key !== STORAGE_KEY && key !== null) return;
  current = stored();
  apply();
});

// The two voices that every effect and the music are made of. Each plays into a Web Audio node.
let noise;

/** A way to `output` that rises to `level` and then dies away. */
function envelope(output, at, { level, attack = 0.006, length }) {
  const node = new GainNode(output.context, { gain: 0 });
  node.gain.setValueAtTime(0, at);
  node.gain.linearRampToValueAtTime(level, at + attack);
  node.gain.exponentialRampToValueAtTime(0.0005, at + length);
  node.connect(output);
  return node;
}

/** Strike a MIDI note. `overtones` gives the loudness of each multiple of its frequency; high ones fade first. */
export function strike(output, at, note, { level, length, overtones = { 1: 1 } }) {
  for (const [multiple, share] of Object.entries(overtones)) {
    const source = new OscillatorNode(output.context, { frequency: multiple * 440 * 2 ** ((note - 69) / 12) });
    const ring = length / Math.sqrt(multiple);
    source.connect(envelope(output, at, { level: level * share, length: ring }));
    source.start(at);
    source.stop(at + ring);
  }
}

/** Paper on paper, or a brush on a drum: a breath of noise whose pitch slides between two frequencies. */
export function swish(output, at, { from, to, ...shape }) {
  const { context } = output;
  if (!noise) {
    noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
    noise.copyToChannel(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1), 0);
  }
  const source = new AudioBufferSourceNode(context, { buffer: noise, loop: true });
  const filter = new BiquadFilterNode(context, { type: "bandpass", Q: 0.9 });
  const soften = new BiquadFilterNode(context, { type: "lowpass", frequency: 5000 });
  filter.frequency.setValueAtTime(from * (0.9 + Math.random() * 0.2), at); // No two cards sound alike.
  filter.frequency.exponentialRampToValueAtTime(to, at + shape.length);
  source.connect(filter).connect(soften).connect(envelope(output, at, shape));
  source.start(at, Math.random());
  source.stop(at + shape.length);
}

// Sounds, synthesised so that there is nothing to download.

import { preferences } from "./preferences.js";

/** Each partial is its pitch in hertz, volume, length and delay in seconds. */
const SOUNDS = /** @type {const} */ ({
  move: [
    [420, 0.25, 0.06, 0],
    [1150, 0.22, 0.045, 0],
    [1930, 0.16, 0.03, 0],
    [3400, 0.1, 0.015, 0],
  ],
  freeze: [
    [1568, 0.06, 0.5, 0.05],
    [2093, 0.06, 0.5, 0.11],
    [2637, 0.05, 0.6, 0.17],
    [3951, 0.04, 0.8, 0.23],
  ],
  tick: [[880, 0.08, 0.08, 0]],
  end: [
    [523, 0.1, 0.5, 0.15],
    [784, 0.1, 0.8, 0.3],
  ],
});

// Opening the audio device is slow, so it must not wait for the first move.
const context = preferences.sound === "on" ? new AudioContext() : null;

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  // Browsers allow no sound before the first click.
  if (!context || !navigator.userActivation?.hasBeenActive) return;
  context.resume();
  for (const [frequency, volume, length, delay] of SOUNDS[name]) {
    const start = context.currentTime + delay;
    const tone = new OscillatorNode(context, { frequency });
    const level = new GainNode(context, { gain: 0 });
    level.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(level).connect(context.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

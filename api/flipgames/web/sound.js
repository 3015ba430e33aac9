// A few synthesized tones, so there are no audio files.

import { keep, recall } from "./storage.js";

const TUNES = {
  flipped: [440, 587],
  undone: [494, 370],
  solved: [523, 659, 784],
  next_room: [659],
  completed: [523, 659, 784, 1047],
};
const NOTE_SECONDS = 0.08;

let context;
let on = recall("sound") ?? true;

export const soundIsOn = () => on;

export function toggleSound() {
  on = !on;
  keep("sound", on);
}

export function sound(outcome) {
  if (!on || !TUNES[outcome]) return;
  context ??= new AudioContext();
  TUNES[outcome].forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const end = start + 2 * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.08, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(end);
  });
}

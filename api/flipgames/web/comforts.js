// Pause, sound and full screen, which the server knows nothing of.

import { setText } from "./dom.js";
import { warn } from "./notice.js";
import { soundIsOn, toggleSound } from "./sound.js";

/** The commands of the three buttons. */
export function comforts(screen) {
  const paused = screen.find(".paused");
  const showSound = () => setText(screen.button("sound"), soundIsOn() ? "Sound on" : "Sound off");
  showSound();
  screen.button("fullScreen").hidden = !document.fullscreenEnabled;

  return {
    pause() {
      if (!paused.open) return paused.showModal();
      paused.close();
      screen.focus();
    },
    sound() {
      toggleSound();
      showSound();
    },
    async fullScreen() {
      if (document.fullscreenElement) return document.exitFullscreen();
      const wasPaused = paused.open;
      try {
        await document.documentElement.requestFullscreen();
      } catch {
        return warn("Full screen is not available.");
      }
      // Whatever goes to full screen is put above an open dialog.
      if (!wasPaused) return;
      paused.close();
      paused.showModal();
    },
  };
}

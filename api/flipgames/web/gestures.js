// What a pointer can mean on a board, beside a click: a swipe, a long press or a right click.

const SWIPE_PX = 30;
const LONG_PRESS_MS = 450;

/** `swipe` gets the name of an arrow key. `second` gets the element that was pressed. */
export function listenForGestures(area, { swipe, second }) {
  let press;
  const end = () => clearTimeout(press?.timer);
  function useSecond(target) {
    press = { ...press, isUsed: true };
    second(target);
  }

  area.addEventListener("pointerdown", ({ clientX: x, clientY: y, pointerType, target }) => {
    end();
    const isLong = pointerType !== "mouse" && target.dataset.second;
    press = { x, y, timer: isLong && setTimeout(() => useSecond(target), LONG_PRESS_MS) };
  });
  area.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
    if (!press || press.isUsed || buttons !== 1) return;
    const [across, down] = [clientX - press.x, clientY - press.y];
    if (Math.hypot(across, down) < SWIPE_PX) return;
    end();
    const sideways = across > 0 ? "arrowright" : "arrowleft";
    const upright = down > 0 ? "arrowdown" : "arrowup";
    press.isUsed = swipe(Math.abs(across) > Math.abs(down) ? sideways : upright);
  });
  area.addEventListener("pointerup", end);
  area.addEventListener("pointercancel", end);
  // Android follows a long press with this event, and it must not count twice.
  area.addEventListener("contextmenu", (event) => {
    if (!event.target.dataset.second && !press?.isUsed) return;
    event.preventDefault();
    end();
    if (!press?.isUsed) useSecond(event.target);
  });
  area.addEventListener(
    "click",
    (event) => event.detail && press?.isUsed && event.stopPropagation(),
    { capture: true },
  );
  area.addEventListener("keydown", () => {
    press = undefined;
  });
}

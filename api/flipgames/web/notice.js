// What floats over every screen: one notice, and a sign of waiting.

import { hasSignIn, SIGN_IN } from "./account.js";
import { button, element, setText } from "./dom.js";

const WAIT_SHOWN_AFTER_MS = 500;
const ECHO_MS = 3000;

const notice = document.querySelector(".notice");
const waiting = document.querySelector(".waiting");
let slowRequests = 0;

/**
 * Show a message, with a button for each of the `ways` on. A `passing` one goes with the next
 * success, a `loss` with the connection's return, and a `lasting` one only when it is dismissed.
 */
export function warn(text, ways = {}, kind = "passing", ...nodes) {
  notice.dataset.kind = kind;
  // Writing the same text again would make a screen reader repeat it.
  if (notice.firstChild?.textContent === text) return;
  const buttons = Object.entries(ways).map(([label, go]) =>
    button(label, () => {
      clearNotice();
      go();
    }),
  );
  const close = button("✕", clearNotice, { ariaLabel: "Dismiss" });
  notice.replaceChildren(element("p", {}, text), ...buttons, ...nodes, close);
}

/** For what is no trouble. It stays until it is dismissed. */
export function inform(text, ways = {}) {
  warn(text, ways, "news");
}

export function clearNotice() {
  if (notice.contains(document.activeElement)) {
    document.querySelector(".game")?.focus({ preventScroll: true });
  }
  notice.replaceChildren();
}

export function clearTrouble() {
  if (notice.dataset.kind === "passing") clearNotice();
}

/** Warn for as long as a live session is retrying. */
export function showLoss({ status, error, retry }, promise = "") {
  if (status !== "retrying") return notice.dataset.kind === "loss" && clearNotice();
  if (hasSignIn && [401, 403].includes(error.status))
    return warn(SIGN_IN, { "Try now": retry }, "loss");
  const cause = error.status ? "The server is busy or failing." : "The connection is lost.";
  warn(`${cause} Still trying${promise}.`, { "Try now": retry }, "loss");
}

export async function whileWaiting(promise) {
  let isSlow = false;
  const count = (step) => {
    slowRequests += step;
    setText(waiting, slowRequests ? "Waiting for the server…" : "");
  };
  const timer = setTimeout(() => {
    isSlow = true;
    count(1);
  }, WAIT_SHOWN_AFTER_MS);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    if (isSlow) count(-1);
  }
}

let echoTimer;

/** Show for a moment a message that would be out of view. */
export function echo(text) {
  const node = document.querySelector(".echo");
  setText(node, text);
  clearTimeout(echoTimer);
  echoTimer = setTimeout(() => setText(node, ""), ECHO_MS);
}

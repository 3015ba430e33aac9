// What floats over every screen: one notice, and a sign of waiting.

import { element, setText } from "./dom.js";

const WAIT_SHOWN_AFTER_MS = 500;

const notice = document.querySelector(".notice");
const waiting = document.querySelector(".waiting");
let slowRequests = 0;

/** Show a message, with a button for each of the `ways` on, and then any other nodes. */
export function inform(text, ways = {}, ...nodes) {
  const buttons = Object.entries(ways).map(([label, go]) => {
    const onclick = () => {
      clearNotice();
      go();
    };
    return element("button", { type: "button", onclick }, label);
  });
  const close = element("button", { type: "button", ariaLabel: "Dismiss" }, "✕");
  close.onclick = clearNotice;
  notice.className = "notice";
  notice.replaceChildren(element("p", {}, text), ...buttons, ...nodes, close);
}

export function warn(text, ways, ...nodes) {
  // Writing the same text again would make a screen reader repeat it.
  if (notice.firstChild?.textContent !== text) inform(text, ways, ...nodes);
  notice.classList.add("trouble");
}

export function clearNotice() {
  if (notice.contains(document.activeElement)) {
    document.querySelector(".game")?.focus({ preventScroll: true });
  }
  notice.className = "notice";
  notice.replaceChildren();
}

/** A warning is out of date once something has succeeded. A lost connection has its own end. */
export function clearTrouble() {
  if (notice.matches(".trouble:not(.loss)")) clearNotice();
}

/** Warn for as long as a live session is retrying. */
export function showLoss({ status, error, retry }, promise = "") {
  if (status !== "retrying") return notice.matches(".loss") && clearNotice();
  const cause = error.status ? "The server is busy or failing." : "The connection is lost.";
  warn(`${cause} Still trying${promise}.`, { "Try now": retry });
  notice.classList.add("loss");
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

// Who is signed in, on a site that has accounts.

import { keep, recall } from "./storage.js";

export const SIGN_IN = "Sign in on this site to play.";

/** Until the server has said otherwise, things are as they were at the last visit. */
export let { hasSignIn = false, account } = recall("sign-in") ?? {};

export const isSignedOut = () => hasSignIn && !account;

/** A site may turn a visitor away with an error or a redirect of its own. */
async function askWho() {
  try {
    const answer = await fetch(new URL("account", import.meta.url), { redirect: "manual" });
    if (answer.ok) return (await answer.json()).account ?? undefined;
    return [0, 401, 403].includes(answer.status) ? undefined : account;
  } catch {
    return account;
  }
}

/** It takes any game's description. */
export async function learnAccount(description) {
  if (!hasSignIn && !description.sign_in) return;
  hasSignIn = Boolean(description.sign_in);
  account = hasSignIn ? await askWho() : undefined;
  keep("sign-in", { hasSignIn, account });
}

/** To another account a game looks lost, so if one has signed in since, the page starts again. */
export async function checkAccount() {
  if (!hasSignIn || (await askWho()) === account) return;
  location.reload();
  await new Promise(() => {});
}

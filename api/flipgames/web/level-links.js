// Links that hold a level file, and so need nothing of any server's store.

/** The link is for players, so it leaves out any solutions that the file has. */
export function linkTo(game, file) {
  const levels = file.levels.map((level) => ({ ...level, solution: undefined }));
  const bytes = new TextEncoder().encode(JSON.stringify({ ...file, levels }));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${game.id}/levels/${text}`, location).href;
}

/** Undefined if the link is damaged. Only the levels count, so a link can ask for nothing else. */
export function fileIn(text) {
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (one) => one.charCodeAt(0));
    const { format_version, levels } = JSON.parse(new TextDecoder().decode(bytes));
    return levels && { format_version, levels };
  } catch {
    return undefined;
  }
}

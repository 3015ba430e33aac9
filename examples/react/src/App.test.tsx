import { cleanup, configure, fireEvent, render, screen } from "@testing-library/react";
import { Client } from "flipgames";
import { liveServer } from "flipgames/testing";
import { afterAll, afterEach, expect, test } from "vitest";
import { App } from "./App";

configure({ asyncUtilTimeout: 30_000 });
const server = await liveServer("--test-mode");
const game = new Client(server.url).gapFlip;

// A server does not solve its own puzzle of the day, so another one does.
const solver = await liveServer();
const solving = new Client(solver.url).gapFlip;

afterAll(() => Promise.all([server.close(), solver.close()]));
afterEach(() => {
  cleanup();
  localStorage.clear();
});

/** Enters, and gives the entry's id and the labels of a shortest solution. */
async function enter(name: string) {
  render(<App game={game} />);
  fireEvent.change(screen.getByLabelText("Your name"), { target: { value: name } });
  fireEvent.click(screen.getByText("Enter"));
  await screen.findByRole("table");
  const id = localStorage.getItem(localStorage.key(0) as string) as string;
  const { actions } = await solving.hint(await solving.create({ save: await game.save(id) }));
  return { id, way: actions.map((one) => (one.type === "flip" ? `${one.token} ${one.axis}` : "")) };
}

test("a solved room leads to the standings", async () => {
  const { way } = await enter("Night owl");
  for (const [done, label] of way.entries()) {
    await screen.findByText(new RegExp(`after ${done} flip`));
    fireEvent.click(screen.getByText(label));
  }
  await screen.findByText(/You are number 1 of/);
  screen.getByText(new RegExp(`Night owl: ${way.length} moves`));
});

test("a move whose answer is dropped is played once", async () => {
  const { id, way } = await enter("Unlucky");
  await server.fault({ fault: "drop_reply", operation: "gap_flip_act", times: 2 });
  fireEvent.click(screen.getByText(way[0]));
  await screen.findByText(/Waiting moves: 1/);
  await expect.poll(() => screen.getByRole("alert").textContent, { timeout: 30_000 }).toBe(" ");
  screen.getByText(/after 1 flip/);
  expect((await game.record(id)).actions).toBe(1);
});

test("a lost session can be entered again", async () => {
  await server.expire((await enter("Forgotten")).id);
  fireEvent.click(await screen.findByText(/Enter again/));
  screen.getByLabelText("Your name");
});

import { Client } from "flipgames";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";

const game = new Client(import.meta.env.VITE_FLIPGAMES_URL).gapFlip;

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <h1>Today's Gap Flip</h1>
    <App game={game} />
  </StrictMode>,
);

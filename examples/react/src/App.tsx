import type { Game, GapFlip, Schemas } from "flipgames";
import { useSession } from "flipgames/react";
import { useActionState, useEffect, useState } from "react";

type Props = { game: Game<GapFlip> };

/** A session's id is all that it takes to go on after a reload. Days go by UTC. */
const todaysEntry = () => `entry.${new Date().toISOString().slice(0, 10)}`;

export function App({ game }: Props) {
  const [id, setId] = useState(() => localStorage.getItem(todaysEntry()));
  const [problem, enter, isEntering] = useActionState(async (_: string, form: FormData) => {
    try {
      const session = await game.enter("today", { name: String(form.get("name")) });
      localStorage.setItem(todaysEntry(), session.id);
      setId(session.id);
      return "";
    } catch (error) {
      return (error as Error).message;
    }
  }, "");

  if (id) return <Entry game={game} id={id} leave={() => setId(null)} />;
  return (
    <form action={enter}>
      <label>
        Your name <input name="name" maxLength={80} />
      </label>
      <button type="submit" disabled={isEntering}>
        Enter
      </button>
      <p role="alert">{problem}</p>
    </form>
  );
}

function Entry({ game, id, leave }: Props & { id: string; leave: () => void }) {
  // With a storage, moves that are still waiting when the page is reloaded are played afterwards.
  const { session, status, error, pending, act } = useSession(game, id, { storage: localStorage });

  if (status === "gone") {
    return (
      <button type="button" onClick={leave}>
        The server has lost this game. Enter again
      </button>
    );
  }
  return (
    <>
      <p role="alert">
        {error?.message} {status === "retrying" && `Waiting moves: ${pending}.`}
      </p>
      {session && <Room state={session.state} />}
      <p role="status">{session?.status_text ?? "Loading…"}</p>
      {session?.legal_actions.map((action) => {
        const label = action.type === "flip" ? `${action.token} ${action.axis}` : action.type;
        return (
          <button type="button" key={label} onClick={() => act(action)}>
            {label}
          </button>
        );
      })}
      {session && session.state.status !== "playing" && <Standings game={game} id={id} />}
    </>
  );
}

/** A capital letter is a token, and a small one is its goal. */
function Room({ state: { grid, tokens } }: { state: GapFlip["Session"]["state"] }) {
  const rows = grid.map((row, y) => ({ y, cells: [...row].map((cell, x) => ({ x, cell })) }));
  for (const { id, goal } of tokens) rows[goal.y].cells[goal.x].cell = id.toLowerCase();
  for (const { id, position } of tokens) rows[position.y].cells[position.x].cell = id;
  return (
    <table className="room" aria-label="Room">
      <tbody>
        {rows.map(({ y, cells }) => (
          <tr key={y}>
            {cells.map(({ x, cell }) => (
              <td key={x} className={cell === "#" ? "wall" : ""}>
                {cell.replace(/[#.]/, "")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Standings({ game, id }: Props & { id: string }) {
  const [title, setTitle] = useState("Loading the standings…");
  const [standings, setStandings] = useState<Schemas["Standing"][]>([]);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    async function read() {
      const own = await game.standing(id, { signal });
      setStandings((await game.contest(own.contest_id, { limit: 10, signal })).standings);
      setTitle(`You are number ${own.rank} of ${own.total}`);
    }
    read().catch((error) => signal.aborted || setTitle(error.message));
    return () => controller.abort();
  }, [game, id]);

  return (
    <section>
      <h2>{title}</h2>
      <ol>
        {standings.map(({ entry_id, name, actions, seconds }) => (
          <li key={entry_id}>
            {name ?? "No name"}:{" "}
            {seconds === null ? "still playing" : `${actions} moves in ${Math.round(seconds)} s`}
          </li>
        ))}
      </ol>
    </section>
  );
}

import type { ApiError, FollowOptions, Game, GameTypes, Live, Turn } from "./client.js";

export interface UseSession<G extends GameTypes>
  extends Turn<G>,
    Pick<Live<G>, "session" | "status" | "pending" | "dropped"> {
  /** Why it is retrying or gone, or else why the last move failed. The next move clears that. */
  readonly error: ApiError | null;
}

/**
 * Follows a Session, or the id of one, while the component is mounted. Null follows nothing.
 * `game` and `storage` must stay the same objects, so make them outside the component.
 */
export function useSession<G extends GameTypes>(
  game: Game<G>,
  session: G["Session"] | string | null | undefined,
  options?: Pick<FollowOptions, "storage">,
): UseSession<G>;

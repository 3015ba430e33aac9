// `make schemas` writes this file from the contract.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /**
         * Analysis
         * @description Facts about a level. A field is null if it does not apply or the search gave up.
         */
        Analysis: {
            /** @description How many positions can be reached from the start. */
            positions: number | null;
            /** @description How many different shortest solutions there are. */
            solutions: number | null;
            farthest: components["schemas"]["FarthestGoal"] | null;
            /** @description In an unsolvable room, the tokens that can never reach their goals. */
            stuck: string[] | null;
            /** @description In an unsolvable room, a goal that can be reached and is most like the wanted one. */
            nearest: string[] | null;
        };
        /**
         * ChangeRequest
         * @description A change to a session.
         */
        ChangeRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
        };
        /**
         * CheckResult
         * @description A check for each level, in order.
         */
        CheckResult: {
            levels: components["schemas"]["LevelCheck"][];
        };
        /**
         * ContestChange
         * @description A new close for a contest that is still running.
         */
        ContestChange: {
            /** @description A time that has passed means now. */
            closes_at: "now" | string;
        };
        /**
         * ContestGenerate
         * @description Levels made from a seed.
         */
        ContestGenerate: {
            /** @description If left out, the server picks one, and keeps it secret until the contest closes. */
            seed?: number | null;
            /** @description In any letter case; `medium` if left out. */
            difficulty?: ("easy" | "medium" | "hard" | "expert") | null;
            /** @description How many levels; 1 if left out. */
            count?: number | null;
            /** @description The generator's version. If left out, it is 1, unless one of the fields below is set. */
            version?: number | null;
            /** @description Gap Flip: the room's width. If left out, the difficulty decides. */
            width?: number | null;
            /** @description Gap Flip: the room's height. If left out, the difficulty decides. */
            height?: number | null;
            /** @description Gap Flip: the number of wall cells. If left out, the difficulty decides. */
            walls?: number | null;
            /** @description Gap Flip: the number of tokens. If left out, the difficulty decides. */
            tokens?: number | null;
            /** @description Gap Flip: the length of a shortest solution. If left out, the difficulty decides. */
            par?: number | null;
            /** @description Gravity Flip: the number of obstacles. If left out, the difficulty decides. */
            obstacles?: number | null;
        };
        /**
         * ContestList
         * @description One page of a game's contests, in the order of their ids.
         */
        ContestList: {
            contests: components["schemas"]["ContestSummary"][];
            /** @description The `cursor` of the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * ContestSummary
         * @description A contest without its standings.
         */
        ContestSummary: {
            /** @description For a daily contest it is the date, even if `today` was asked for. */
            id: string;
            /** @description The name that its author gave it. Show it as text, never as HTML. */
            name: string | null;
            max_actions: number;
            /** @description Whether the caller can enter it without an API key. */
            open: boolean;
            opens_at?: string | null;
            /** @description When a daily contest stops taking entries, and the next begins. */
            day_ends_at?: string | null;
            closes_at: string | null;
            closed: boolean;
            /** @description How many entries there are. */
            total: number;
        };
        /**
         * Controls
         * @description What a screen needs in order to play a game that it does not know.
         */
        Controls: {
            /** @description Every move that any position can have. It is empty if the game has `forms`. */
            actions: string[];
            /** @description The JSON Schema of each kind of typed action. */
            forms?: {
                [key: string]: unknown;
            }[];
            /**
             * @description If false, a session's `legal_actions` is empty while it is playing.
             * @default true
             */
            lists_actions?: boolean;
            /**
             * @description Whether the game has its own score, which its state then has as `score`.
             * @default false
             */
            has_score?: boolean;
            /** @description The action of each key, by its `KeyboardEvent.key`. */
            keys: {
                [key: string]: string;
            };
            /**
             * @description Whether the game hides part of its state, or has chance. Such a game has no undo or restart,
             *     and its save and replay can be read only when the run is over.
             */
            has_secrets: boolean;
            has_generator: boolean;
        };
        /**
         * EmptyRequest
         * @description A body with no fields.
         */
        EmptyRequest: Record<string, never>;
        /**
         * EndFrame
         * @description A stream's last message.
         */
        EndFrame: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "end";
            reason: string;
        };
        /**
         * EntryChange
         * @description A new name for an entry.
         */
        EntryChange: {
            /** @description Null takes the name away. */
            name: string | null;
            /** @description The random UUID that a visitor entered with, to show that the entry is their own. */
            player?: string | null;
        };
        /**
         * EntryRequest
         * @description Who is entering a contest.
         */
        EntryRequest: {
            /** @description What the standings show. */
            name?: string | null;
            /**
             * @description A private id for this person. The same one always gets the same session, so without the API
             *     key it must be a random UUID. A site that has accounts refuses it, and takes the account.
             */
            player?: string | null;
        };
        /**
         * FarthestGoal
         * @description The hardest goal that a room can have with its start.
         */
        FarthestGoal: {
            distance: number;
            goal: string[];
        };
        /**
         * @description Something that a session can forbid.
         * @enum {string}
         */
        Forbiddable: "hint" | "preview" | "load" | "fork" | "share" | "delete";
        /**
         * GameList
         * @description The games that the server offers.
         */
        GameList: {
            games: components["schemas"]["GameSummary"][];
        };
        /**
         * GameSummary
         * @description A game that the server offers.
         */
        GameSummary: {
            id: string;
            title: string;
            /** @description The path that the game's routes start with. */
            url: string;
        };
        /** @description An action. */
        GapFlipAction: components["schemas"]["GapFlipFlip"] | components["schemas"]["GapFlipUndo"] | components["schemas"]["GapFlipNextRoom"] | components["schemas"]["GapFlipFinish"];
        /**
         * GapFlipActionFrame
         * @description Play an action.
         */
        GapFlipActionFrame: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GapFlipAction"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "action";
            /** @description Comes back in the reply. */
            request_id?: string | number | null;
            /** @description Makes a retry safe, as the header does. */
            idempotency_key?: string | null;
        };
        /**
         * GapFlipActionRequest
         * @description One action.
         */
        GapFlipActionRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GapFlipAction"];
        };
        /**
         * GapFlipBatchRequest
         * @description Actions to play in order and store as one change.
         */
        GapFlipBatchRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            actions: components["schemas"]["GapFlipAction"][];
        };
        /**
         * GapFlipBatchResult
         * @description What each action of a batch did, and the session after the last.
         */
        GapFlipBatchResult: {
            outcomes: components["schemas"]["Outcome"][];
            session: components["schemas"]["GapFlipSession"];
        };
        /**
         * GapFlipCell
         * @description A place in the room, counted from 0 at the top left.
         */
        GapFlipCell: {
            x: number;
            y: number;
        };
        /**
         * GapFlipCheckRequest
         * @description Levels to solve.
         */
        GapFlipCheckRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            levels: components["schemas"]["GapFlipLevel"][];
            /** @description Whether to add each level's `analysis`. */
            analysis?: boolean | null;
        };
        GapFlipClientFrame: components["schemas"]["GapFlipActionFrame"] | components["schemas"]["RestartFrame"];
        /**
         * GapFlipConflict
         * @description A move was refused: the version differs, no actions are left, or the contest has closed.
         */
        GapFlipConflict: {
            /** @description `urn:flipgames:problem:` and then the code. It names the problem, and is no link. */
            type?: string;
            status: number;
            title: string;
            /** @description The cause and what to do, for a person. */
            detail: string;
            /**
             * @description Stable, for a program. Later releases may add codes.
             * @enum {string}
             */
            code: "malformed_json" | "malformed_request" | "unauthorized" | "hints_disabled" | "ranked_session" | "not_permitted" | "read_only" | "origin_not_allowed" | "host_not_allowed" | "session_not_found" | "scorecard_not_found" | "contest_not_found" | "entry_not_found" | "not_found" | "method_not_allowed" | "request_timeout" | "version_conflict" | "action_limit_reached" | "not_ranked" | "contest_not_open" | "contest_closed" | "already_entered" | "rules_changed" | "body_too_large" | "unsupported_media_type" | "invalid_request" | "invalid_level" | "invalid_save" | "no_such_level" | "unsupported_save_version" | "idempotency_key_reused" | "rate_limited" | "headers_too_large" | "internal_error" | "extra_not_installed" | "server_full" | "server_busy" | "store_unavailable";
            /** @description Where the faults of a 422 are; otherwise empty. */
            errors: components["schemas"]["ProblemError"][];
            /** @description The session as it is now. */
            session: components["schemas"]["GapFlipSession"];
        };
        /**
         * GapFlipContest
         * @description A contest, and one page of its standings.
         */
        GapFlipContest: {
            /** @description For a daily contest it is the date, even if `today` was asked for. */
            id: string;
            /** @description The name that its author gave it. Show it as text, never as HTML. */
            name: string | null;
            max_actions: number;
            /** @description Whether the caller can enter it without an API key. */
            open: boolean;
            opens_at?: string | null;
            /** @description When a daily contest stops taking entries, and the next begins. */
            day_ends_at?: string | null;
            closes_at: string | null;
            closed: boolean;
            /** @description How many entries there are. */
            total: number;
            /** @description The levels that every entry played. Null until the contest closes. */
            levels: components["schemas"]["GapFlipLevel"][] | null;
            /** @description The seed of the levels, if they were generated. Null until the contest closes. */
            seed: number | null;
            standings: components["schemas"]["Standing"][];
            /** @description The `cursor` of the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * GapFlipContestRequest
         * @description What every entry plays: one of `suite`, `levels` and `generate`.
         */
        GapFlipContestRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            suite?: components["schemas"]["ScorecardSuite"] | null;
            levels?: components["schemas"]["GapFlipLevel"][] | null;
            generate?: components["schemas"]["ContestGenerate"] | null;
            name?: string | null;
            /** @description For each entry. If left out, 10,000, or twice what the levels need if they need more. */
            max_actions?: number | null;
            /** @description It takes no entries before this. If left out, it opens at once, and a day at its start. */
            opens_at?: string | null;
            /** @description A time in the future. If left out, it never closes, and a day closes an hour after its end. */
            closes_at?: string | null;
            /** @description Whether any visitor can enter, even on a server that has an API key. */
            open?: boolean | null;
        };
        /**
         * GapFlipCorridors
         * @description The floor that a token can flip in. Its gaps are the parts on its two sides.
         */
        GapFlipCorridors: {
            horizontal: components["schemas"]["GapFlipSpan"];
            vertical: components["schemas"]["GapFlipSpan"];
        };
        /**
         * GapFlipCreateRequest
         * @description What to play: one of `levels`, `generate` and `save`, or else the campaign.
         */
        GapFlipCreateRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            levels?: components["schemas"]["GapFlipLevel"][] | null;
            generate?: components["schemas"]["Generate"] | null;
            save?: components["schemas"]["GapFlipSave"] | null;
            /** @description Makes the session ranked, so that the server scores it. It cannot be used with `save`. */
            ranked?: components["schemas"]["Ranked"] | null;
            /**
             * @description Operations that the player may not use. They are refused with `not_permitted`, unless the
             *     request has the server's API key.
             */
            forbid?: components["schemas"]["Forbiddable"][] | null;
        };
        /**
         * GapFlipEffect
         * @description What moved. The token and its cells are null when a room is left.
         */
        GapFlipEffect: {
            action: components["schemas"]["GapFlipAction"];
            token: string | null;
            from: components["schemas"]["GapFlipCell"] | null;
            to: components["schemas"]["GapFlipCell"] | null;
        };
        /**
         * GapFlipFinish
         * @description Take back a flip, or leave a solved room.
         */
        GapFlipFinish: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "finish";
        };
        /**
         * GapFlipFlip
         * @description Mirror a token in its corridor.
         */
        GapFlipFlip: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "flip";
            /** @description The token's letter. */
            token: string;
            /** @enum {string} */
            axis: "horizontal" | "vertical";
        };
        /**
         * GapFlipGameDescription
         * @description A game and its campaign.
         */
        GapFlipGameDescription: {
            id: string;
            title: string;
            /** @description The path that the game's routes start with. */
            url: string;
            /** @description The rules in brief. */
            rules: string[];
            rules_version: number;
            /** @description An example of each kind of action. */
            actions: components["schemas"]["GapFlipAction"][];
            /** @description Whether this server answers `hint` and `levels/check`. */
            hints: boolean;
            /**
             * @description Whether players are a site's accounts. Then send no `player`, and read `players/me/entries`.
             * @default false
             */
            sign_in?: boolean;
            /** @description The suites that a scorecard can be made of. */
            suites?: string[];
            /** @description The campaign. It is empty for a game with secrets. */
            levels: components["schemas"]["GapFlipLevel"][];
            /** @description Only for a game that is not built in. */
            controls?: components["schemas"]["Controls"] | null;
        };
        /**
         * GapFlipHint
         * @description A shortest way to clear the current level.
         */
        GapFlipHint: {
            /**
             * @description `unknown` means that the search used up its budget.
             * @enum {string}
             */
            status: "found" | "unsolvable" | "unknown";
            /** @description The number of `actions`. Null unless `status` is `found`. */
            distance: number | null;
            actions: components["schemas"]["GapFlipAction"][];
        };
        /**
         * GapFlipLandings
         * @description Where each flip would put a token; null when the gaps are equal.
         */
        GapFlipLandings: {
            horizontal: components["schemas"]["GapFlipCell"] | null;
            vertical: components["schemas"]["GapFlipCell"] | null;
        };
        /**
         * GapFlipLevel
         * @description A room of up to 16 by 16 cells: `#` is wall, `.` is floor, and `A` to `H` are tokens.
         */
        GapFlipLevel: {
            name?: string | null;
            /** @description Where the tokens start. */
            start: string[];
            /** @description The same walls and letters, with each token on its goal. */
            goal: string[];
            /** @description The fewest flips that solve the room. Ranked play checks it, or fills it in. */
            par?: number | null;
            /**
             * @description Flips that solve the room, such as `A h`. If the room is too large to search, their number is
             *     its par. No answer ever has this field.
             */
            solution?: string[] | null;
        };
        /**
         * GapFlipLoadRequest
         * @description A save to replace the run with.
         */
        GapFlipLoadRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            save: components["schemas"]["GapFlipSave"];
        };
        /**
         * GapFlipNextRoom
         * @description Take back a flip, or leave a solved room.
         */
        GapFlipNextRoom: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "next-room";
        };
        /**
         * GapFlipRecordsResult
         * @description A record or a problem for each session, in order, told apart by `type`.
         */
        GapFlipRecordsResult: {
            records: (components["schemas"]["TaggedRecord"] | components["schemas"]["GapFlipTaggedProblem"])[];
        };
        /**
         * GapFlipReplayFrame
         * @description One action of a replay, with all that a viewer needs to show it.
         */
        GapFlipReplayFrame: {
            /** @description A word for what happened. Later releases may add outcomes. */
            outcome: string;
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            message: string;
            effect: components["schemas"]["GapFlipEffect"] | null;
            /** @description After the action. */
            state: components["schemas"]["GapFlipState"];
            status_text: string;
            /**
             * @description Only with `distances`: the fewest moves that clear the level from this `state`. Null if the
             *     search found no way.
             */
            distance?: number | null;
            /**
             * @description Only with `distances`: the best action at this point. If the action that was played lies on a
             *     shortest solution, it is that action. Null if the search found no way.
             */
            best?: components["schemas"]["GapFlipAction"] | null;
        };
        /**
         * GapFlipReplayRequest
         * @description What to play from the start, with no session: `actions`, or else a `save`.
         */
        GapFlipReplayRequest: {
            /** @description The levels to play the actions on. If left out, the campaign. */
            levels?: components["schemas"]["GapFlipLevel"][] | null;
            actions?: components["schemas"]["GapFlipAction"][] | null;
            /** @description A save to replay. Send it without `levels` and `actions`. */
            save?: components["schemas"]["GapFlipSave"] | null;
            /** @description Whether to add a frame for each action, up to 1,000 in one answer. */
            frames?: boolean | null;
            /** @description Where the frames start, counted from 0. To go on, send an answer's `next_frame`. */
            first_frame?: number | null;
            /** @description Whether to give frames, with `distance` and `best` in each. It is refused if hints are. */
            distances?: boolean | null;
        };
        /**
         * GapFlipReplayResult
         * @description What each action did, and the state after the last.
         */
        GapFlipReplayResult: {
            outcomes: components["schemas"]["Outcome"][];
            state: components["schemas"]["GapFlipState"];
            /** @description Only with `frames`: the state before the first frame. */
            start?: components["schemas"]["GapFlipState"] | null;
            /** @description Only with `distances`: the fewest moves that clear the level from `start`. */
            start_distance?: number | null;
            /** @description A frame for each action, if the request asked for them. */
            frames?: components["schemas"]["GapFlipReplayFrame"][] | null;
            /** @description With `frames`, the `first_frame` of the next page; null on the last. */
            next_frame?: number | null;
        };
        /**
         * GapFlipResult
         * @description What a request did, and the session after it.
         */
        GapFlipResult: {
            /**
             * @description A word for what happened. Later releases may add outcomes.
             * @enum {string}
             */
            outcome: "flipped" | "solved" | "undone" | "next_room" | "completed" | "equal_gaps" | "unknown_token" | "nothing_to_undo" | "not_solved" | "last_room" | "not_last_room" | "unknown_action" | "frozen" | "limit_reached" | "restarted" | "loaded";
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            /** @description What happened, or why nothing did. */
            message: string;
            /** @description What a front end needs to animate the action; null for a no-op, restart or load. */
            effect: components["schemas"]["GapFlipEffect"] | null;
            session: components["schemas"]["GapFlipSession"];
        };
        /**
         * GapFlipSave
         * @description A saved game: its levels and its actions. It opens on any server.
         */
        GapFlipSave: {
            /** @enum {string} */
            format: "flipgames-save";
            /** @description The version of this layout. */
            format_version: number;
            /** @enum {string} */
            game: "gap-flip";
            rules_version: number;
            levels: components["schemas"]["GapFlipLevel"][];
            /** @description The actions that lead from the start to the saved position, as text. None may be a no-op. */
            actions: string[];
        };
        /**
         * GapFlipScorecardRequest
         * @description What to be scored on: one of `suite`, `levels` and `generate`.
         */
        GapFlipScorecardRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            suite?: components["schemas"]["ScorecardSuite"] | null;
            levels?: components["schemas"]["GapFlipLevel"][] | null;
            generate?: components["schemas"]["Generate"] | null;
            name?: string | null;
            /**
             * @description For each session. If left out, 500, or twice the highest par if that is above 500. In a game
             *     with its own score, 10,000.
             */
            max_actions?: number | null;
            /**
             * @description Operations that the player may not use. They are refused with `not_permitted`, unless the
             *     request has the server's API key.
             */
            forbid?: components["schemas"]["Forbiddable"][] | null;
        };
        GapFlipServerFrame: components["schemas"]["GapFlipTaggedResult"] | components["schemas"]["GapFlipTaggedProblem"] | components["schemas"]["GapFlipSessionFrame"] | components["schemas"]["HeartbeatFrame"] | components["schemas"]["EndFrame"];
        /**
         * GapFlipSession
         * @description One player's run.
         */
        GapFlipSession: {
            /**
             * @description A secret: whoever has it can read, play and delete the session. Under a watch-only link it
             *     is the share id instead.
             */
            id: string;
            /** @enum {string} */
            game: "gap-flip";
            /**
             * Format: int64
             * @description Starts at 0, and rises by one with each request that changes the game. Send it as
             *     `expected_version` to make sure that nobody else has moved.
             */
            version: number;
            state: components["schemas"]["GapFlipState"];
            /**
             * @description The actions that are possible now. Each can be sent as a request's `action`. A game may list
             *     none while it is playing, so only the state's `status` says that it is over.
             */
            legal_actions: components["schemas"]["GapFlipAction"][];
            /** @description One sentence for a person or a screen reader. */
            status_text: string;
        };
        /**
         * GapFlipSessionFrame
         * @description The session when the socket opens, and after others have changed it.
         */
        GapFlipSessionFrame: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "session";
            session: components["schemas"]["GapFlipSession"];
        };
        /**
         * GapFlipSpan
         * @description A corridor's first and last cell: their x in a row, and their y in a column.
         */
        GapFlipSpan: {
            first: number;
            last: number;
        };
        /**
         * GapFlipState
         * @description Where a run stands. Levels count from 1.
         */
        GapFlipState: {
            /** @enum {string} */
            status: "playing" | "solved" | "completed";
            level: number;
            level_count: number;
            /** @description The room's name. Show it as text, never as HTML. */
            name: string | null;
            width: number;
            height: number;
            /** @description Rows of `#` for wall and `.` for floor. */
            grid: string[];
            /** @description In letter order. */
            tokens: components["schemas"]["GapFlipToken"][];
            /** @description The flips made in this room, without those that undo or restart took back. */
            moves: number;
            /** @description The fewest flips that solve the room, if its level says. */
            par: number | null;
            can_undo: boolean;
        };
        /**
         * GapFlipStep
         * @description One action for one session.
         */
        GapFlipStep: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GapFlipAction"];
            session_id: string;
        };
        /**
         * GapFlipStepsRequest
         * @description Actions for many sessions, played in order.
         */
        GapFlipStepsRequest: {
            steps: components["schemas"]["GapFlipStep"][];
        };
        /**
         * GapFlipStepsResult
         * @description A result or a problem for each step, told apart by `type`.
         */
        GapFlipStepsResult: {
            results: (components["schemas"]["GapFlipTaggedResult"] | components["schemas"]["GapFlipTaggedProblem"])[];
        };
        /**
         * GapFlipTaggedProblem
         * @description A step, a frame or a request for a record was refused.
         */
        GapFlipTaggedProblem: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "problem";
            status: number;
            title: string;
            /** @description The cause and what to do, for a person. */
            detail: string;
            /**
             * @description Stable, for a program. Later releases may add codes.
             * @enum {string}
             */
            code: "malformed_json" | "malformed_request" | "unauthorized" | "hints_disabled" | "ranked_session" | "not_permitted" | "read_only" | "origin_not_allowed" | "host_not_allowed" | "session_not_found" | "scorecard_not_found" | "contest_not_found" | "entry_not_found" | "not_found" | "method_not_allowed" | "request_timeout" | "version_conflict" | "action_limit_reached" | "not_ranked" | "contest_not_open" | "contest_closed" | "already_entered" | "rules_changed" | "body_too_large" | "unsupported_media_type" | "invalid_request" | "invalid_level" | "invalid_save" | "no_such_level" | "unsupported_save_version" | "idempotency_key_reused" | "rate_limited" | "headers_too_large" | "internal_error" | "extra_not_installed" | "server_full" | "server_busy" | "store_unavailable";
            /** @description Where the faults of a 422 are; otherwise empty. */
            errors: components["schemas"]["ProblemError"][];
            /** @description The frame's own, if it had one. */
            request_id?: string | number | null;
            /** @description The session as it is now, if a move was refused with status 409. */
            session?: components["schemas"]["GapFlipSession"] | null;
        };
        /**
         * GapFlipTaggedResult
         * @description A step or a frame was played.
         */
        GapFlipTaggedResult: {
            /** @description A word for what happened. Later releases may add outcomes. */
            outcome: string;
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            /** @description What happened, or why nothing did. */
            message: string;
            /** @description What a front end needs to animate the action; null for a no-op, restart or load. */
            effect: components["schemas"]["GapFlipEffect"] | null;
            session: components["schemas"]["GapFlipSession"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result";
            /** @description The frame's own, if it had one. */
            request_id?: string | number | null;
            /**
             * @description True if the frame's `idempotency_key` was used before, so that this is the first answer
             *     again and nothing was applied. Otherwise it is left out.
             */
            replayed?: boolean | null;
        };
        /**
         * GapFlipToken
         * @description A token, its goal and its two flips.
         */
        GapFlipToken: {
            /** @description A letter from A to H. */
            id: string;
            color: string;
            position: components["schemas"]["GapFlipCell"];
            goal: components["schemas"]["GapFlipCell"];
            /** @description Whether it stands on its own goal. */
            matched: boolean;
            flips: components["schemas"]["GapFlipLandings"];
            /** @description It can be missing only from an answer that an idempotency key repeats. */
            corridors?: components["schemas"]["GapFlipCorridors"] | null;
        };
        /**
         * GapFlipUndo
         * @description Take back a flip, or leave a solved room.
         */
        GapFlipUndo: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo";
        };
        /**
         * Generate
         * @description Levels made from a seed. The same seed gives the same levels on every server.
         */
        Generate: {
            /** @description If left out, the server picks one and keeps it secret. */
            seed?: number | null;
            /** @description In any letter case; `medium` if left out. */
            difficulty?: ("easy" | "medium" | "hard" | "expert") | null;
            /** @description How many levels; 1 if left out. */
            count?: number | null;
            /** @description The generator's version. If left out, it is 1, unless one of the fields below is set. */
            version?: number | null;
            /** @description Gap Flip: the room's width. If left out, the difficulty decides. */
            width?: number | null;
            /** @description Gap Flip: the room's height. If left out, the difficulty decides. */
            height?: number | null;
            /** @description Gap Flip: the number of wall cells. If left out, the difficulty decides. */
            walls?: number | null;
            /** @description Gap Flip: the number of tokens. If left out, the difficulty decides. */
            tokens?: number | null;
            /** @description Gap Flip: the length of a shortest solution. If left out, the difficulty decides. */
            par?: number | null;
            /** @description Gravity Flip: the number of obstacles. If left out, the difficulty decides. */
            obstacles?: number | null;
        };
        /**
         * @description An action.
         * @enum {string}
         */
        GravityFlipAction: "advance" | "flip-advance";
        /**
         * GravityFlipActionFrame
         * @description Play an action.
         */
        GravityFlipActionFrame: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GravityFlipAction"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "action";
            /** @description Comes back in the reply. */
            request_id?: string | number | null;
            /** @description Makes a retry safe, as the header does. */
            idempotency_key?: string | null;
        };
        /**
         * GravityFlipActionRequest
         * @description One action.
         */
        GravityFlipActionRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GravityFlipAction"];
        };
        /**
         * GravityFlipBatchRequest
         * @description Actions to play in order and store as one change.
         */
        GravityFlipBatchRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            actions: components["schemas"]["GravityFlipAction"][];
        };
        /**
         * GravityFlipBatchResult
         * @description What each action of a batch did, and the session after the last.
         */
        GravityFlipBatchResult: {
            outcomes: components["schemas"]["Outcome"][];
            session: components["schemas"]["GravityFlipSession"];
        };
        /**
         * GravityFlipCheckRequest
         * @description Levels to solve.
         */
        GravityFlipCheckRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            levels: components["schemas"]["GravityFlipLevel"][];
            /** @description Whether to add each level's `analysis`. */
            analysis?: boolean | null;
        };
        GravityFlipClientFrame: components["schemas"]["GravityFlipActionFrame"] | components["schemas"]["RestartFrame"];
        /**
         * GravityFlipConflict
         * @description A move was refused: the version differs, no actions are left, or the contest has closed.
         */
        GravityFlipConflict: {
            /** @description `urn:flipgames:problem:` and then the code. It names the problem, and is no link. */
            type?: string;
            status: number;
            title: string;
            /** @description The cause and what to do, for a person. */
            detail: string;
            /**
             * @description Stable, for a program. Later releases may add codes.
             * @enum {string}
             */
            code: "malformed_json" | "malformed_request" | "unauthorized" | "hints_disabled" | "ranked_session" | "not_permitted" | "read_only" | "origin_not_allowed" | "host_not_allowed" | "session_not_found" | "scorecard_not_found" | "contest_not_found" | "entry_not_found" | "not_found" | "method_not_allowed" | "request_timeout" | "version_conflict" | "action_limit_reached" | "not_ranked" | "contest_not_open" | "contest_closed" | "already_entered" | "rules_changed" | "body_too_large" | "unsupported_media_type" | "invalid_request" | "invalid_level" | "invalid_save" | "no_such_level" | "unsupported_save_version" | "idempotency_key_reused" | "rate_limited" | "headers_too_large" | "internal_error" | "extra_not_installed" | "server_full" | "server_busy" | "store_unavailable";
            /** @description Where the faults of a 422 are; otherwise empty. */
            errors: components["schemas"]["ProblemError"][];
            /** @description The session as it is now. */
            session: components["schemas"]["GravityFlipSession"];
        };
        /**
         * GravityFlipContest
         * @description A contest, and one page of its standings.
         */
        GravityFlipContest: {
            /** @description For a daily contest it is the date, even if `today` was asked for. */
            id: string;
            /** @description The name that its author gave it. Show it as text, never as HTML. */
            name: string | null;
            max_actions: number;
            /** @description Whether the caller can enter it without an API key. */
            open: boolean;
            opens_at?: string | null;
            /** @description When a daily contest stops taking entries, and the next begins. */
            day_ends_at?: string | null;
            closes_at: string | null;
            closed: boolean;
            /** @description How many entries there are. */
            total: number;
            /** @description The levels that every entry played. Null until the contest closes. */
            levels: components["schemas"]["GravityFlipLevel"][] | null;
            /** @description The seed of the levels, if they were generated. Null until the contest closes. */
            seed: number | null;
            standings: components["schemas"]["Standing"][];
            /** @description The `cursor` of the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * GravityFlipContestRequest
         * @description What every entry plays: one of `suite`, `levels` and `generate`.
         */
        GravityFlipContestRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            suite?: components["schemas"]["ScorecardSuite"] | null;
            levels?: components["schemas"]["GravityFlipLevel"][] | null;
            generate?: components["schemas"]["ContestGenerate"] | null;
            name?: string | null;
            /** @description For each entry. If left out, 10,000, or twice what the levels need if they need more. */
            max_actions?: number | null;
            /** @description It takes no entries before this. If left out, it opens at once, and a day at its start. */
            opens_at?: string | null;
            /** @description A time in the future. If left out, it never closes, and a day closes an hour after its end. */
            closes_at?: string | null;
            /** @description Whether any visitor can enter, even on a server that has an API key. */
            open?: boolean | null;
        };
        /**
         * GravityFlipCreateRequest
         * @description What to play: one of `levels`, `generate` and `save`, or else the campaign.
         */
        GravityFlipCreateRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            levels?: components["schemas"]["GravityFlipLevel"][] | null;
            generate?: components["schemas"]["Generate"] | null;
            save?: components["schemas"]["GravityFlipSave"] | null;
            /** @description Makes the session ranked, so that the server scores it. It cannot be used with `save`. */
            ranked?: components["schemas"]["Ranked"] | null;
            /**
             * @description Operations that the player may not use. They are refused with `not_permitted`, unless the
             *     request has the server's API key.
             */
            forbid?: components["schemas"]["Forbiddable"][] | null;
        };
        /**
         * GravityFlipEffect
         * @description The place that the runner entered or hit.
         */
        GravityFlipEffect: {
            action: components["schemas"]["GravityFlipAction"];
            level: number;
            column: number;
            side: components["schemas"]["GravityFlipSide"];
        };
        /**
         * GravityFlipFailure
         * @description A collision: where it happened, and with which action.
         */
        GravityFlipFailure: {
            level: number;
            /** @description The column that the runner stood on. */
            column: number;
            action: components["schemas"]["GravityFlipAction"];
        };
        /**
         * GravityFlipGameDescription
         * @description A game and its campaign.
         */
        GravityFlipGameDescription: {
            id: string;
            title: string;
            /** @description The path that the game's routes start with. */
            url: string;
            /** @description The rules in brief. */
            rules: string[];
            rules_version: number;
            /** @description An example of each kind of action. */
            actions: components["schemas"]["GravityFlipAction"][];
            /** @description Whether this server answers `hint` and `levels/check`. */
            hints: boolean;
            /**
             * @description Whether players are a site's accounts. Then send no `player`, and read `players/me/entries`.
             * @default false
             */
            sign_in?: boolean;
            /** @description The suites that a scorecard can be made of. */
            suites?: string[];
            /** @description The campaign. It is empty for a game with secrets. */
            levels: components["schemas"]["GravityFlipLevel"][];
            /** @description Only for a game that is not built in. */
            controls?: components["schemas"]["Controls"] | null;
        };
        /**
         * GravityFlipHint
         * @description A shortest way to clear the current level.
         */
        GravityFlipHint: {
            /**
             * @description `unknown` means that the search used up its budget.
             * @enum {string}
             */
            status: "found" | "unsolvable" | "unknown";
            /** @description The number of `actions`. Null unless `status` is `found`. */
            distance: number | null;
            actions: components["schemas"]["GravityFlipAction"][];
        };
        /**
         * GravityFlipLevel
         * @description A corridor. Clearing it scores 200.
         */
        GravityFlipLevel: {
            name?: string | null;
            /** @description The side that is blocked in each column, from column 2 on. */
            obstacles: components["schemas"]["GravityFlipSide"][];
        };
        /**
         * GravityFlipLoadRequest
         * @description A save to replace the run with.
         */
        GravityFlipLoadRequest: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            save: components["schemas"]["GravityFlipSave"];
        };
        /**
         * GravityFlipRecordsResult
         * @description A record or a problem for each session, in order, told apart by `type`.
         */
        GravityFlipRecordsResult: {
            records: (components["schemas"]["TaggedRecord"] | components["schemas"]["GravityFlipTaggedProblem"])[];
        };
        /**
         * GravityFlipReplayFrame
         * @description One action of a replay, with all that a viewer needs to show it.
         */
        GravityFlipReplayFrame: {
            /** @description A word for what happened. Later releases may add outcomes. */
            outcome: string;
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            message: string;
            effect: components["schemas"]["GravityFlipEffect"] | null;
            /** @description After the action. */
            state: components["schemas"]["GravityFlipState"];
            status_text: string;
            /**
             * @description Only with `distances`: the fewest moves that clear the level from this `state`. Null if the
             *     search found no way.
             */
            distance?: number | null;
            /**
             * @description Only with `distances`: the best action at this point. If the action that was played lies on a
             *     shortest solution, it is that action. Null if the search found no way.
             */
            best?: components["schemas"]["GravityFlipAction"] | null;
        };
        /**
         * GravityFlipReplayRequest
         * @description What to play from the start, with no session: `actions`, or else a `save`.
         */
        GravityFlipReplayRequest: {
            /** @description The levels to play the actions on. If left out, the campaign. */
            levels?: components["schemas"]["GravityFlipLevel"][] | null;
            actions?: components["schemas"]["GravityFlipAction"][] | null;
            /** @description A save to replay. Send it without `levels` and `actions`. */
            save?: components["schemas"]["GravityFlipSave"] | null;
            /** @description Whether to add a frame for each action, up to 1,000 in one answer. */
            frames?: boolean | null;
            /** @description Where the frames start, counted from 0. To go on, send an answer's `next_frame`. */
            first_frame?: number | null;
            /** @description Whether to give frames, with `distance` and `best` in each. It is refused if hints are. */
            distances?: boolean | null;
        };
        /**
         * GravityFlipReplayResult
         * @description What each action did, and the state after the last.
         */
        GravityFlipReplayResult: {
            outcomes: components["schemas"]["Outcome"][];
            state: components["schemas"]["GravityFlipState"];
            /** @description Only with `frames`: the state before the first frame. */
            start?: components["schemas"]["GravityFlipState"] | null;
            /** @description Only with `distances`: the fewest moves that clear the level from `start`. */
            start_distance?: number | null;
            /** @description A frame for each action, if the request asked for them. */
            frames?: components["schemas"]["GravityFlipReplayFrame"][] | null;
            /** @description With `frames`, the `first_frame` of the next page; null on the last. */
            next_frame?: number | null;
        };
        /**
         * GravityFlipResult
         * @description What a request did, and the session after it.
         */
        GravityFlipResult: {
            /**
             * @description A word for what happened. Later releases may add outcomes.
             * @enum {string}
             */
            outcome: "advanced" | "level_cleared" | "completed" | "collided" | "deadlocked" | "collided_again" | "unknown_action" | "frozen" | "restarted" | "loaded";
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            /** @description What happened, or why nothing did. */
            message: string;
            /** @description What a front end needs to animate the action; null for a no-op, restart or load. */
            effect: components["schemas"]["GravityFlipEffect"] | null;
            session: components["schemas"]["GravityFlipSession"];
        };
        /**
         * GravityFlipSave
         * @description A saved game: its levels and its actions. It opens on any server.
         */
        GravityFlipSave: {
            /** @enum {string} */
            format: "flipgames-save";
            /** @description The version of this layout. */
            format_version: number;
            /** @enum {string} */
            game: "gravity-flip";
            rules_version: number;
            levels: components["schemas"]["GravityFlipLevel"][];
            /** @description The actions that lead from the start to the saved position, as text. None may be a no-op. */
            actions: string[];
        };
        /**
         * GravityFlipScorecardRequest
         * @description What to be scored on: one of `suite`, `levels` and `generate`.
         */
        GravityFlipScorecardRequest: {
            /** @description The level file's version; 1 if left out, in every release. */
            format_version?: number | null;
            /** @description For people who read the file. It is ignored, as is `author`. */
            title?: string | null;
            author?: string | null;
            suite?: components["schemas"]["ScorecardSuite"] | null;
            levels?: components["schemas"]["GravityFlipLevel"][] | null;
            generate?: components["schemas"]["Generate"] | null;
            name?: string | null;
            /**
             * @description For each session. If left out, 500, or twice the highest par if that is above 500. In a game
             *     with its own score, 10,000.
             */
            max_actions?: number | null;
            /**
             * @description Operations that the player may not use. They are refused with `not_permitted`, unless the
             *     request has the server's API key.
             */
            forbid?: components["schemas"]["Forbiddable"][] | null;
        };
        GravityFlipServerFrame: components["schemas"]["GravityFlipTaggedResult"] | components["schemas"]["GravityFlipTaggedProblem"] | components["schemas"]["GravityFlipSessionFrame"] | components["schemas"]["HeartbeatFrame"] | components["schemas"]["EndFrame"];
        /**
         * GravityFlipSession
         * @description One player's run.
         */
        GravityFlipSession: {
            /**
             * @description A secret: whoever has it can read, play and delete the session. Under a watch-only link it
             *     is the share id instead.
             */
            id: string;
            /** @enum {string} */
            game: "gravity-flip";
            /**
             * Format: int64
             * @description Starts at 0, and rises by one with each request that changes the game. Send it as
             *     `expected_version` to make sure that nobody else has moved.
             */
            version: number;
            state: components["schemas"]["GravityFlipState"];
            /**
             * @description The actions that are possible now. Each can be sent as a request's `action`. A game may list
             *     none while it is playing, so only the state's `status` says that it is over.
             */
            legal_actions: components["schemas"]["GravityFlipAction"][];
            /** @description One sentence for a person or a screen reader. */
            status_text: string;
        };
        /**
         * GravityFlipSessionFrame
         * @description The session when the socket opens, and after others have changed it.
         */
        GravityFlipSessionFrame: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "session";
            session: components["schemas"]["GravityFlipSession"];
        };
        /**
         * @description One of a corridor's two sides.
         * @enum {string}
         */
        GravityFlipSide: "floor" | "ceiling";
        /**
         * GravityFlipState
         * @description Where a run stands. Levels and columns count from 1.
         */
        GravityFlipState: {
            /** @enum {string} */
            status: "playing" | "deadlocked" | "completed";
            level: number;
            level_count: number;
            /** @description The level's name. Show it as text, never as HTML. */
            name: string | null;
            column: number;
            column_count: number;
            side: components["schemas"]["GravityFlipSide"];
            /** @enum {string} */
            gravity: "down" | "up";
            score: number;
            /** @description Item i is the obstacle of column i + 1. */
            corridor: (components["schemas"]["GravityFlipSide"] | null)[];
            /** @description The runner's side in each column so far. */
            path: components["schemas"]["GravityFlipSide"][];
            /** @description This level's different collisions. The second deadlocks the run. */
            failures: components["schemas"]["GravityFlipFailure"][];
        };
        /**
         * GravityFlipStep
         * @description One action for one session.
         */
        GravityFlipStep: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            action: components["schemas"]["GravityFlipAction"];
            session_id: string;
        };
        /**
         * GravityFlipStepsRequest
         * @description Actions for many sessions, played in order.
         */
        GravityFlipStepsRequest: {
            steps: components["schemas"]["GravityFlipStep"][];
        };
        /**
         * GravityFlipStepsResult
         * @description A result or a problem for each step, told apart by `type`.
         */
        GravityFlipStepsResult: {
            results: (components["schemas"]["GravityFlipTaggedResult"] | components["schemas"]["GravityFlipTaggedProblem"])[];
        };
        /**
         * GravityFlipTaggedProblem
         * @description A step, a frame or a request for a record was refused.
         */
        GravityFlipTaggedProblem: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "problem";
            status: number;
            title: string;
            /** @description The cause and what to do, for a person. */
            detail: string;
            /**
             * @description Stable, for a program. Later releases may add codes.
             * @enum {string}
             */
            code: "malformed_json" | "malformed_request" | "unauthorized" | "hints_disabled" | "ranked_session" | "not_permitted" | "read_only" | "origin_not_allowed" | "host_not_allowed" | "session_not_found" | "scorecard_not_found" | "contest_not_found" | "entry_not_found" | "not_found" | "method_not_allowed" | "request_timeout" | "version_conflict" | "action_limit_reached" | "not_ranked" | "contest_not_open" | "contest_closed" | "already_entered" | "rules_changed" | "body_too_large" | "unsupported_media_type" | "invalid_request" | "invalid_level" | "invalid_save" | "no_such_level" | "unsupported_save_version" | "idempotency_key_reused" | "rate_limited" | "headers_too_large" | "internal_error" | "extra_not_installed" | "server_full" | "server_busy" | "store_unavailable";
            /** @description Where the faults of a 422 are; otherwise empty. */
            errors: components["schemas"]["ProblemError"][];
            /** @description The frame's own, if it had one. */
            request_id?: string | number | null;
            /** @description The session as it is now, if a move was refused with status 409. */
            session?: components["schemas"]["GravityFlipSession"] | null;
        };
        /**
         * GravityFlipTaggedResult
         * @description A step or a frame was played.
         */
        GravityFlipTaggedResult: {
            /** @description A word for what happened. Later releases may add outcomes. */
            outcome: string;
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
            /** @description What happened, or why nothing did. */
            message: string;
            /** @description What a front end needs to animate the action; null for a no-op, restart or load. */
            effect: components["schemas"]["GravityFlipEffect"] | null;
            session: components["schemas"]["GravityFlipSession"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result";
            /** @description The frame's own, if it had one. */
            request_id?: string | number | null;
            /**
             * @description True if the frame's `idempotency_key` was used before, so that this is the first answer
             *     again and nothing was applied. Otherwise it is left out.
             */
            replayed?: boolean | null;
        };
        /**
         * Health
         * @description The check passed.
         */
        Health: {
            /** @enum {string} */
            status: "ok";
        };
        /**
         * HeartbeatFrame
         * @description The stream is quiet, but alive.
         */
        HeartbeatFrame: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "heartbeat";
        };
        /**
         * LevelCheck
         * @description Whether a level can be solved.
         */
        LevelCheck: {
            /**
             * @description `unknown` means that the search used up its budget.
             * @enum {string}
             */
            status: "solvable" | "unsolvable" | "unknown";
            /** @description The fewest actions that solve it. If the search gave up, the length of its `solution`. */
            par: number | null;
            /** @description False if the search gave up, so that any `par` is the length of the level's `solution`. */
            par_proven?: boolean | null;
            /** @description The level's own `par`, to compare. */
            stated_par: number | null;
            /** @description Present if the request had `"analysis": true`. */
            analysis?: components["schemas"]["Analysis"] | null;
        };
        /**
         * LevelProgress
         * @description How far a run has got in one level.
         */
        LevelProgress: {
            /** @description The name that its author gave it. Show it as text, never as HTML. */
            name: string | null;
            /**
             * @description A solved room is `cleared`, even before it is left.
             * @enum {string}
             */
            status: "cleared" | "playing" | "ahead";
            /** @description The moves made in this level, without those that undo or restart took back. */
            moves: number;
            par: number | null;
        };
        /**
         * LevelRecord
         * @description What one level of a ranked session took.
         */
        LevelRecord: {
            /** @description Whether it was ever cleared. */
            cleared: boolean;
            /** @description The actions spent on this level until it was first cleared, no-ops and undos included. */
            actions: number;
            par: number | null;
            /**
             * @description False if the level is beyond the search, so that `par` is the length of its `solution`. Null
             *     if the par was not checked, or there is none.
             */
            par_proven?: boolean | null;
            /** @description When it was first cleared. Null if it never was, or if the time is not known. */
            cleared_at?: string | null;
            /**
             * @description Once it is cleared, min(1, par / actions). In a game with its own score, that score when the
             *     level first ended, won or lost. Null until then.
             */
            score?: number | null;
        };
        /**
         * NewContest
         * @description A contest that is ready for entries.
         */
        NewContest: {
            /** @description The contest's id. It is safe to publish. */
            id: string;
        };
        /**
         * NewScorecard
         * @description A scorecard, and the sessions to play for it.
         */
        NewScorecard: {
            /** @description The scorecard's id. It gives access only to the results, so it is safe to publish. */
            id: string;
            /** @description The id of a ranked session for each level, in order. They are secrets. */
            sessions: string[];
        };
        /**
         * Outcome
         * @description What the rules decided about an action.
         */
        Outcome: {
            /**
             * @description A word for what happened. Later releases may add outcomes.
             * @enum {string}
             */
            outcome: "flipped" | "solved" | "undone" | "next_room" | "completed" | "equal_gaps" | "unknown_token" | "nothing_to_undo" | "not_solved" | "last_room" | "not_last_room" | "unknown_action" | "frozen" | "limit_reached" | "restarted" | "loaded" | "advanced" | "level_cleared" | "collided" | "deadlocked" | "collided_again";
            /** @description False for a no-op: an action that the rules ignored, which leaves the session as it was. */
            changed: boolean;
        };
        /**
         * OwnStanding
         * @description A session's place in its contest.
         */
        OwnStanding: {
            /**
             * @description From 1. A higher score comes first, and among equal scores the fewer `seconds`. Where a
             *     game's own scores are 0 or less, whoever has ended more levels comes first.
             */
            rank: number;
            /** @description It names the entry for its replay and its removal. It is not a session's id. */
            entry_id: string;
            /** @description The name that the player gave. Show it as text, never as HTML. */
            name: string | null;
            /** @description Only the operator is shown it. A visitor's UUID has `visitor-` before it. */
            player?: string | null;
            /**
             * @description `lost` is a lost level or no actions left. Where the game allows it, a restart goes on.
             * @default playing
             * @enum {string}
             */
            status?: "playing" | "won" | "lost";
            /**
             * Format: double
             * @description The mean of the levels' scores, in which a level with none counts as 0.
             */
            score: number;
            /** @description How many actions the levels that have a score took. */
            actions: number;
            /** @description The time from entering until the last level that has a score got it. Null if none has. */
            seconds: number | null;
            contest_id: string;
            /** @description How many entries the contest has. */
            total: number;
        };
        /**
         * Permissions
         * @description What this caller may do with a session, beside playing and reading it.
         */
        Permissions: {
            /** @description Which of `hint`, `preview`, `load`, `fork`, `share` and `delete` this caller may use. */
            allowed: string[];
        };
        /**
         * PlayerEntries
         * @description One page of a player's entries, the newest first.
         */
        PlayerEntries: {
            entries: components["schemas"]["OwnStanding"][];
            /** @description The `cursor` of the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * Problem
         * @description Why a request was refused.
         */
        Problem: {
            /** @description `urn:flipgames:problem:` and then the code. It names the problem, and is no link. */
            type?: string;
            status: number;
            title: string;
            /** @description The cause and what to do, for a person. */
            detail: string;
            /**
             * @description Stable, for a program. Later releases may add codes.
             * @enum {string}
             */
            code: "malformed_json" | "malformed_request" | "unauthorized" | "hints_disabled" | "ranked_session" | "not_permitted" | "read_only" | "origin_not_allowed" | "host_not_allowed" | "session_not_found" | "scorecard_not_found" | "contest_not_found" | "entry_not_found" | "not_found" | "method_not_allowed" | "request_timeout" | "version_conflict" | "action_limit_reached" | "not_ranked" | "contest_not_open" | "contest_closed" | "already_entered" | "rules_changed" | "body_too_large" | "unsupported_media_type" | "invalid_request" | "invalid_level" | "invalid_save" | "no_such_level" | "unsupported_save_version" | "idempotency_key_reused" | "rate_limited" | "headers_too_large" | "internal_error" | "extra_not_installed" | "server_full" | "server_busy" | "store_unavailable";
            /** @description Where the faults of a 422 are; otherwise empty. */
            errors: components["schemas"]["ProblemError"][];
        };
        /**
         * ProblemError
         * @description One fault in a request.
         */
        ProblemError: {
            /** @description A JSON Pointer into the body; empty for the body as a whole, a header or a query. */
            pointer: string;
            detail: string;
        };
        /**
         * Progress
         * @description A run, level by level.
         */
        Progress: {
            levels: components["schemas"]["LevelProgress"][];
        };
        /**
         * Ranked
         * @description Count every action for the session's record, and refuse hint, preview, fork and load.
         */
        Ranked: {
            /** @description If left out, 10,000, or twice what the levels need if they need more. */
            max_actions?: number | null;
        };
        /**
         * RankedRecord
         * @description What was played in a ranked session. Undo and restart take nothing out of it.
         */
        RankedRecord: {
            /** @description Every action and restart that reached the rules, no-ops too. */
            actions: number;
            max_actions: number;
            /** @description Whether the run's status has ever been `completed`. */
            completed: boolean;
            /**
             * @description The mean of the levels' scores. A level with none counts as 0, but beside a negative score it
             *     makes this null. So does a par that is not known.
             */
            score: number | null;
            /** @description Whether a search proved the par of every level. */
            par_proven?: boolean | null;
            levels: components["schemas"]["LevelRecord"][];
            /**
             * @description A hash of the levels, without their names. Records with the same digest were played on the
             *     same levels. It is empty for a game with secrets.
             */
            levels_digest: string;
            /** Format: date-time */
            started_at: string;
            last_action_at: string | null;
        };
        /**
         * RecordsRequest
         * @description Ranked sessions whose records are wanted.
         */
        RecordsRequest: {
            session_ids: string[];
        };
        /**
         * RestartFrame
         * @description Restart.
         */
        RestartFrame: {
            /**
             * @description The session's `version` as you last saw it. If it has changed since, the request is refused
             *     with `version_conflict`.
             */
            expected_version?: number | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "restart";
            /** @description Comes back in the reply. */
            request_id?: string | number | null;
            /** @description Makes a retry safe, as the header does. */
            idempotency_key?: string | null;
        };
        /**
         * Scorecard
         * @description The results so far. It holds no session id.
         */
        Scorecard: {
            id: string;
            /** @description The name that its author gave it. Show it as text, never as HTML. */
            name: string | null;
            /** @description A hash of all the scorecard's levels, made as a ranked record's `levels_digest` is. */
            levels_digest: string;
            /** @description The mean over the episodes' levels, made as a ranked record's `score` is. */
            score: number | null;
            episodes: components["schemas"]["RankedRecord"][];
        };
        /**
         * @description A fixed set of levels with proven pars.
         * @enum {string}
         */
        ScorecardSuite: "quick-v1" | "standard-v1" | "deep-v1";
        /**
         * Share
         * @description A watch-only link to a session.
         */
        Share: {
            /** @description Whoever has it can watch the session, but cannot change it or learn its id. */
            share_id: string;
            /** @description The path that the read-only routes start with. */
            url: string;
        };
        /**
         * Standing
         * @description An entry's place in a contest.
         */
        Standing: {
            /**
             * @description From 1. A higher score comes first, and among equal scores the fewer `seconds`. Where a
             *     game's own scores are 0 or less, whoever has ended more levels comes first.
             */
            rank: number;
            /** @description It names the entry for its replay and its removal. It is not a session's id. */
            entry_id: string;
            /** @description The name that the player gave. Show it as text, never as HTML. */
            name: string | null;
            /** @description Only the operator is shown it. A visitor's UUID has `visitor-` before it. */
            player?: string | null;
            /**
             * @description `lost` is a lost level or no actions left. Where the game allows it, a restart goes on.
             * @default playing
             * @enum {string}
             */
            status?: "playing" | "won" | "lost";
            /**
             * Format: double
             * @description The mean of the levels' scores, in which a level with none counts as 0.
             */
            score: number;
            /** @description How many actions the levels that have a score took. */
            actions: number;
            /** @description The time from entering until the last level that has a score got it. Null if none has. */
            seconds: number | null;
        };
        /**
         * TaggedRecord
         * @description A session's record, among many.
         */
        TaggedRecord: {
            /** @description Every action and restart that reached the rules, no-ops too. */
            actions: number;
            max_actions: number;
            /** @description Whether the run's status has ever been `completed`. */
            completed: boolean;
            /**
             * @description The mean of the levels' scores. A level with none counts as 0, but beside a negative score it
             *     makes this null. So does a par that is not known.
             */
            score: number | null;
            /** @description Whether a search proved the par of every level. */
            par_proven?: boolean | null;
            levels: components["schemas"]["LevelRecord"][];
            /**
             * @description A hash of the levels, without their names. Records with the same digest were played on the
             *     same levels. It is empty for a game with secrets.
             */
            levels_digest: string;
            /** Format: date-time */
            started_at: string;
            last_action_at: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "record";
        };
        /**
         * FaultRequest
         * @description A fault for the next matching requests to meet.
         */
        FaultRequest: {
            /** @enum {string} */
            fault: "store_unavailable" | "server_busy" | "server_full" | "rate_limited" | "internal_error" | "extra_not_installed" | "request_timeout" | "malformed_request" | "headers_too_large" | "host_not_allowed" | "delay" | "drop_request" | "drop_reply" | "drop_stream";
            /** @description Only requests to this session, or to its link, match. A share id matches its link alone. */
            session_id?: string | null;
            /** @description Only requests to the operation with this id match. */
            operation?: string | null;
            /** @description How many requests meet it; 1 if left out. */
            times?: number | null;
            /** @description A wait before the fault; 1,000 if left out for `delay`, and otherwise 0. */
            delay_ms?: number | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

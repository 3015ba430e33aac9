"""What the SQLite and Redis stores share, and why they are safe.

What is stored
--------------

A session is a header, a journal, a version, its latest receipts and its extras. The header names
the game and holds the levels. The journal is text: each write adds one block, which is a line for
each change and then a line with a random stamp. No state is stored. A server gets the run back by
playing the journal's lines through the rules, so stored data depends on the rules alone. The extras
are what the journal cannot tell, such as a ranked session's tally, and each write replaces them.

A write may also store one addition to the receipts, and then marks its stamp. So a reader can tell
from the journal how many additions it has missed.

How a move is written
---------------------

Each process caches the runs that it has seen, with the stamp at which their journals ended. The
cache is never trusted:

1. The server plays the move on its cached run, and builds the answer.
2. It asks the database to append the block, set the version and add the receipt, on the condition
   that the journal still ends with the cached stamp. That is one transaction in SQLite, and one
   script in Redis.
3. If the condition fails, another process came first. The server fetches what it missed, plays
   that, and goes back to step 1.
4. Once the database has committed, the server updates its cache, tells the streams, and answers.

A read, a no-op and a refusal write nothing, so each is confirmed with a fetch instead. The
condition is a random stamp and not the version, because a version repeats after a restore from
backup, and a server would then trust a run that no longer exists.

A load replaces the levels and the whole journal in the same conditional write. So does a move
whose journal has grown far longer than its run, as undo and restart make it.

Why a crash is safe
-------------------

Before the commit in step 2, nothing has changed and nothing was acknowledged. The client's retry
plays the move for the first time.

During it, the database applies all of the write or none, so there is never a move without its
receipt, or a receipt without its move.

After it, the move stands though its client may not know. The retry finds the receipt, on any
server, and plays the request again for its first answer. A stream that missed the news reads the
session when it reconnects, or hears of it at the next poll.

A keyed create works the same way. Its session's id follows from the key, and its receipt is in the
header, so making the session and spending the key are one insert.

Scorecards
----------

A scorecard is inserted together with all of its sessions. It holds a copy of each one's extras, and
the write of step 2 updates that copy. So a card never lags behind a move, and needs nothing from a
session that has been deleted or has expired.

A ranked session's record outlives it in the same way, as a card that has the session's own id. A
contest's standings are kept in the same write too; `stores/standings.py` says how.
"""

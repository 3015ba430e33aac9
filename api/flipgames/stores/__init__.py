"""Where sessions are kept. Stores know no game: to them a run is a pack and a history."""

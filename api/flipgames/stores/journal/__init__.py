"""What the SQLite and Redis stores share."""

"""What all games share. It knows no particular game, and no network, database or clock."""

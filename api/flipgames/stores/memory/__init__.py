"""Sessions and scorecards in this process's memory."""

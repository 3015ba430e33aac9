// A counter on boardgame.io. Its undo is off, since that history would slow every move.

const { Server } = require("boardgame.io/server");

const counter = {
  name: "counter",
  disableUndo: true,
  setup: () => ({ last: 0, total: 0 }),
  moves: {
    count: ({ G }, number) => {
      G.last = number;
      G.total += 1;
    },
  },
};

Server({ games: [counter], origins: [] }).run({
  port: { port: Number(process.argv[2]), host: "127.0.0.1" },
});

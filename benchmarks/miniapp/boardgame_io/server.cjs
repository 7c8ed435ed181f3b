// The baseline: boardgame.io's server with its defaults, which keep all state in memory.
// Six players take turns to place a hidden tile, and take their stack back when it is full.

const { PlayerView } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const createPlayer = () => ({ hand: ["flower", "flower", "flower", "skull"], stack: [] });

const game = {
  name: "tiles",
  setup: ({ ctx }) => ({
    placed: ctx.playOrder.map(() => 0),
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, createPlayer()])),
  }),
  playerView: PlayerView.STRIP_SECRETS,
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    place: {
      client: false,
      move: ({ G, playerID }) => {
        const player = G.players[playerID];
        if (!player.hand.length) player.hand = player.stack.splice(0);
        player.stack.push(player.hand.pop());
        G.placed[playerID] = player.stack.length;
      },
    },
  },
};

const address = { host: "127.0.0.1", port: Number(process.argv[2]) };
Server({ games: [game], origins: [] }).run({ port: address }, () => console.log("listening"));

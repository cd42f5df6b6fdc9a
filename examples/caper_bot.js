// A Caper bot with no library, on Node 22 or later. Usage: node examples/caper_bot.js URL CODE

const [url, code] = process.argv.slice(2);
const OPPOSITE = { grab: "guard", guard: "grab" };
// Under 100 ms is a false start.
const REACTION_MS = 150;

const socket = new WebSocket(`${url.replace("http", "ws")}/ws/${code}`);
const send = (message) => socket.send(JSON.stringify(message));
let me;
let tapping;

/** The button that my card calls for, if it is in a challenge. An odd number of Switcheroos swaps the two. */
function actionFor({ seats }) {
  const tops = seats.map((seat) => seat.top).filter(Boolean);
  const mine = seats.find((seat) => seat.id === me)?.top;
  if (!mine || !tops.some(({ kind, colour }) => kind === OPPOSITE[mine.kind] && colour === mine.colour))
    return;
  return tops.filter(({ kind }) => kind === "switcheroo").length % 2 ? OPPOSITE[mine.kind] : mine.kind;
}

function play(view) {
  const { flip } = view;
  const action = view.live && actionFor(view);
  if (view.winners.length) {
    console.log(view.winners.includes(me) ? "I won!" : "Good game.");
    socket.close();
  } else if (action) {
    const shownMs = performance.now();
    const reaction = () => Math.round((performance.now() - shownMs) * 1000);
    tapping = flip;
    setTimeout(() => send({ type: "tap", flip, action, reaction_us: reaction() }), REACTION_MS);
  } else if (view.turn === me) send({ type: "flip", flip });
}

socket.onopen = () => send({ type: "join", name: "Robin" });
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome") me = message.you;
  if (message.type === "game") play(message);
  // A race is decided once every player has tapped or passed.
  if (message.type === "closing" && message.flip !== tapping) send({ type: "pass", flip: message.flip });
  if (message.type === "error") console.error(message.message);
};
socket.onerror = () => console.error(`Could not reach ${url}.`);
socket.onclose = ({ code }) => process.exit(code === 1000 || code === 1005 ? 0 : 1);

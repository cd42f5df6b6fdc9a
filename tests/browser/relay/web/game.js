export const render = ({ h, view, showsLive, send, buzzer, photoFinish }) => [
  h("h2", view.live && showsLive ? "Go!" : "Wait"),
  h("button.button", { onclick: () => send({ type: "open" }) }, "Open"),
  h("button.button", { onclick: () => send({ type: "spin" }) }, "Spin"),
  buzzer("buzz", { label: "Buzz" }),
  photoFinish(),
];

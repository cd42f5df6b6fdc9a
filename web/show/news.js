// What moves when the show makes a sound: a line of news over the logo, and the clock's pulse.

import { h, patch } from "../ui/dom.js";

const SHOWN_MS = 3200;

export class News {
  constructor() {
    this.element = document.body.appendChild(document.createElement("div"));
    this.timer = 0;
    this.count = 0;
  }

  /** @param {Child} picture @param {string} text */
  tell(picture, text) {
    const props = { key: ++this.count, vars: { shown: `${SHOWN_MS}ms` } };
    patch(this.element, h("p.show-news", props, picture, h("span", text)));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.clear(), SHOWN_MS);
  }

  clear() {
    clearTimeout(this.timer);
    patch(this.element, null);
  }
}

export function pulseClock() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const pulse = [{ transform: "scale(1.3)" }, { transform: "none" }];
  document.querySelector("main [role=timer]")?.animate(pulse, { duration: 350, easing: "ease-out" });
}

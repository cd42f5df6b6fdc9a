// Cards that change hands fly from the pile that lost them to the deck that takes them.

const MOST_CARDS_SHOWN = 4;
const FLIGHT_MS = 450;
const STAGGER_MS = 60;

/** @param {HTMLElement} layer @param {Wire.Transfer[]} transfers */
export function flyCards(layer, transfers) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  /** @param {string} id @param {string} part */
  function place(id, part) {
    const seat = layer.parentElement?.querySelector(`[data-seat="${CSS.escape(id)}"]`);
    // A phone that is only a buzzer shows no piles.
    const boxes = [seat?.querySelector(part), seat].map((element) => element?.getBoundingClientRect());
    const box = boxes.find((each) => each?.width);
    return box ? `translate(${box.x + box.width / 2}px, ${box.y + box.height / 2}px)` : "";
  }
  for (const { source, target, cards } of transfers) {
    const path = [
      { transform: place(source, ".caper-pile"), opacity: 1 },
      { transform: `${place(target, ".caper-counts")} rotate(180deg) scale(.4)`, opacity: 1 },
    ];
    for (let n = 0; n < Math.min(cards, MOST_CARDS_SHOWN); n++) {
      // Outside the page's root, where no redraw removes it in mid-air.
      const flyer = Object.assign(document.createElement("i"), { className: "game-caper caper-flyer" });
      document.body.append(flyer);
      const flight = flyer.animate(path, {
        duration: FLIGHT_MS,
        delay: n * STAGGER_MS,
        easing: "ease-in-out",
      });
      flight.onfinish = () => flyer.remove();
    }
  }
}

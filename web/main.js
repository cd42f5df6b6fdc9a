// Starts the client, on the page that the URL names.

import { describeServer } from "./api.js";
import { showHome } from "./home.js";
import { LANGUAGES, language, loadCatalogue } from "./i18n.js";
import { arrive } from "./join.js";
import { redraw } from "./page.js";
import { pressShortcut } from "./shortcuts.js";
import { unlockSound } from "./sound.js";

const RELOAD_MS = 3000;

async function start() {
  const [server] = await Promise.all([
    describeServer(),
    loadCatalogue("static/locales", Object.keys(LANGUAGES)),
  ]);
  const query = new URLSearchParams(location.search);
  const code = query.get("room");
  if (code) await arrive(server, code, query.has("screen") ? "screen" : "phone");
  else showHome(server);
}

document.documentElement.lang = language;
addEventListener("keydown", pressShortcut);
addEventListener("resize", () => redraw());
addEventListener("popstate", () => location.reload());
for (const type of ["click", "pointerup", "keydown"]) addEventListener(type, unlockSound);
start().catch((error) => {
  console.error(error);
  setTimeout(() => location.reload(), RELOAD_MS);
});

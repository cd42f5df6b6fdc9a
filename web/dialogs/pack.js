// The host's dialog for questions: bring a file or type them, check and edit them, play them, keep them.

import { download } from "../net/api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bringIntoView, FileReading } from "./file-reading.js";
import { lack, PackDraft } from "./pack-draft.js";
import { PackEditor } from "./pack-editor.js";

/** @typedef {import("../state.js").State} State @typedef {import("./pack-draft.js").Upload} Upload */

const ROLES = "question answer wrong option round type points seconds explanation notes picture sound".split(
  " ",
);
const MAX_FILE_BYTES = 1024 ** 3;

/** @param {State} state */
export async function openPack(state) {
  const { t, display, session } = state;
  const draft = await new PackDraft(state).load();
  const editor = new PackEditor(state, draft);
  /** @type {string[]} */
  let notes = [];
  /** @type {Blob | undefined} */
  let lastRead;
  let isBusy = false;
  /** @type {FileReading<Upload>} */
  const file = new FileReading(state, "pack", ROLES, MAX_FILE_BYTES, (reading) => {
    notes = reading?.notes ?? [];
    if (!reading) return;
    draft.replace(reading.questions, lastRead === file.file?.body);
    lastRead = file.file?.body;
  });

  /** Nothing is played or saved with a question left out. @param {(upload: Upload) => unknown} use */
  async function withUpload(use) {
    const unfinished = draft.items.find(lack);
    if (unfinished) {
      editor.show(unfinished);
      return display.notify(t(lack(unfinished) ?? ""));
    }
    isBusy = true;
    display.redraw();
    try {
      const upload = await draft.upload();
      const hasAll = upload.questions.length === draft.items.length;
      notes = hasAll ? notes : upload.notes;
      await (hasAll ? use(upload) : display.notify(upload.notes[0]));
    } finally {
      isBusy = false;
      display.redraw();
    }
  }

  /** @param {Upload} upload */
  function play({ id }) {
    if (state.room.pack?.id === id) return display.closeDialog();
    state.request({ type: "use_pack", pack: id }, () => display.closeDialog());
  }

  /** @param {Upload} upload */
  function save({ id, questions }) {
    const format = questions.some(({ picture, sound }) => picture || sound) ? "zip" : "xlsx";
    return download(`rooms/${session.code}/pack.${format}?id=${id}`, session.token, `questions.${format}`);
  }

  const preview = () => [
    h(
      "h3",
      { key: lastRead?.size, mount: lastRead && bringIntoView },
      t("pack.count", { n: draft.items.length }),
    ),
    h(
      "div.row",
      button(t("pack.play"), () => withUpload(play), { class: "primary", disabled: isBusy }),
      button(t("pack.download"), () => withUpload(save), { icon: "save", disabled: isBusy }),
    ),
    h(draft.isKept ? "p.soft" : "p.warning", t(draft.isKept ? "pack.kept" : "pack.notKept")),
    notes.map((note) => h("p.warning", note)),
  ];
  display.openDialog(t("pack"), () => [
    inUse(state),
    file.inputs(t("pack.example")),
    file.doubts(),
    h("hr"),
    earlier(state, draft),
    draft.items.length > 0 && preview(),
    editor.draw(),
    draft.items.length > 0 && button(t("pack.new"), () => draft.replace([], false), { key: "new" }),
    templates(state),
  ]);
}

/** @param {State} state */
const inUse = ({ t, words, room, send }) =>
  room.pack
    ? h(
        "div.row",
        h("span.row-label", t("pack.own", { n: room.pack.questions })),
        button(words.optional(`${room.game}.dropPack`) ?? t("pack.drop"), () =>
          send({ type: "use_pack", pack: null }),
        ),
      )
    : h("p", words.optional(`${room.game}.noPack`));

/** Neither a file nor a fresh start throws away what the host had typed. @param {State} state @param {PackDraft} draft */
function earlier({ t }, draft) {
  /** @param {boolean} isWanted */
  function settle(isWanted) {
    draft.items = isWanted ? [...draft.earlier, ...draft.items] : draft.items;
    draft.earlier = [];
    draft.save();
  }
  return (
    draft.earlier.length > 0 &&
    h(
      "div.row",
      h("span.row-label", t("pack.earlier", { n: draft.earlier.length })),
      button(t("pack.earlier.add"), () => settle(true)),
      button(t("pack.earlier.drop"), () => settle(false)),
    )
  );
}

/** @param {State} state */
const templates = ({ t, words }) =>
  h(
    "div.row",
    h("span.row-label", t("deck.template")),
    ["xlsx", "csv"].map((format) =>
      h("a.button", { href: `api/pack-template.${format}?language=${words.language}`, download: "" }, format),
    ),
  );

// Holds the style sheets to the oldest browsers that the client supports, and each game's to its own elements.

import { readdirSync } from "node:fs";
import { features, lacking, mdn } from "./floor.config.js";

// A browser that drops these loses a nicety, and no layout.
const NICETIES = [
  "accent-color",
  "cursor",
  "file-selector-button",
  "overscroll-behavior",
  "text-size-adjust",
  "-webkit-touch-callout",
  "user-select",
];

const { properties, selectors, types, "at-rules": atRules } = mdn.css;
const refused = (owner) => lacking(owner).filter((name) => !NICETIES.includes(name));
const keyword = (name) => new RegExp(`(^| )${name}( |$)`);

const floor = {
  "property-disallowed-list": refused(properties),
  "declaration-property-value-disallowed-list": {
    ...Object.fromEntries(
      features(properties)
        .filter(([name]) => !NICETIES.includes(name))
        .map(([name, values]) => [name, refused(values).map(keyword)]),
    ),
    // A grid took these long before a flex box did.
    "/^(align|justify|place)-/": ["start", "end"].map(keyword),
  },
  "function-disallowed-list": [types, types.color, types.gradient, types.image].flatMap(refused),
  "selector-pseudo-class-disallowed-list": refused(selectors),
  "selector-pseudo-element-disallowed-list": refused(selectors),
  "at-rule-disallowed-list": refused(atRules),
  "media-feature-name-disallowed-list": refused(atRules.media),
  // MDN files the rest under names that are not theirs in CSS.
  "unit-allowed-list": "% ch deg em fr ms px rem s turn vh vmax vmin vw".split(" "),
  "media-feature-range-notation": "prefix",
  "max-nesting-depth": 0,
  "selector-disallowed-list": [/:not\([^)]*[, ]/],
};

const scopedTo = (game) => ({
  files: [`web/games/${game}/**`],
  rules: {
    "selector-disallowed-list": [
      [...floor["selector-disallowed-list"], new RegExp(`^(?!(\\.big-screen )?\\.game-${game}[ .])`)],
      { splitList: true, ignore: ["keyframe-selectors"] },
    ],
    "keyframes-name-pattern": `^${game}-`,
  },
});

export default { rules: floor, overrides: readdirSync(new URL("web/games", import.meta.url)).map(scopedTo) };

// Holds the client's syntax and APIs to the oldest browsers that it supports. Biome does the other linting.

import { features, isSupported, lacking, mdn, message } from "./floor.config.js";

// These objects are known by their names, so for them the check is exact.
const OBJECTS = ["Window", "Document", "Navigator", "Crypto", "Performance"];
const exact = [
  ...OBJECTS.flatMap((type) =>
    lacking(mdn.api[type]).map((property) => ({ object: type.toLowerCase(), property })),
  ),
  ...Object.entries(mdn.api).flatMap(([object, type]) =>
    lacking(type)
      .filter((name) => name.endsWith("_static"))
      .map((name) => ({ object, property: name.replace("_static", "") })),
  ),
];

// ESLint knows no other types. So a member is refused if nothing at the floor has one of that name.
const members = [mdn.api, mdn.javascript.builtins]
  .flatMap(features)
  .flatMap(([, type]) => (isSupported(type) ? features(type) : []));
const OUR_OWN = ["role", "remote"];
const old = new Set(
  members.filter(([, member]) => isSupported(member)).map(([name]) => name.replace("_static", "")),
);
const isNew = (name) => /^\w+$/.test(name) && !old.has(name) && !OUR_OWN.includes(name);
const newMethods = [...new Set(members.map(([name]) => name))].filter(isNew);
const newProperties = Object.keys(mdn.api)
  .filter(
    (type) => /^(HTML\w*)?Element$|^(Mouse|Pointer|Keyboard)?Event$/.test(type) && isSupported(mdn.api[type]),
  )
  .flatMap((type) => lacking(mdn.api[type]).filter(isNew));

const refused = (uses) => ["error", ...uses.map((use) => ({ ...use, message }))];

export default [
  {
    files: ["web/**/*.js"],
    languageOptions: { ecmaVersion: 2021 },
    rules: {
      "no-restricted-globals": refused(
        [...new Set([mdn.api, mdn.api.Window].flatMap(lacking))].map((name) => ({ name })),
      ),
      "no-restricted-properties": refused([
        ...exact,
        ...[...new Set(newProperties)].map((property) => ({ property })),
      ]),
      "no-restricted-syntax": refused(
        [
          `CallExpression > MemberExpression.callee[property.name=/^(${newMethods.join("|")})$/]`,
          // MDN lists these two as parts of older features: a listener's `signal`, and a lookbehind.
          "CallExpression:matches([callee.name=addEventListener], [callee.property.name=addEventListener]) > ObjectExpression > [key.name=signal]",
          "Literal[regex.pattern=/\\(\\?<[=!]/]",
        ].map((selector) => ({ selector })),
      ),
    },
  },
  { files: ["web/floor.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];

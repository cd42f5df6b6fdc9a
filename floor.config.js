// The oldest browsers that the client supports, and what MDN's data says that they lack.

import data from "@mdn/browser-compat-data/forLegacyNode";

const FLOOR = { chrome: 85, safari_ios: 15.4 };

export const mdn = data;
export const message = "Chromium 85 or iOS 15.4 lacks this.";

const numberOf = (version) => Number(String(version).replace("≤", ""));

export const isSupported = ({ __compat: { support } }) =>
  Object.entries(FLOOR).every(([browser, version]) =>
    [support[browser]]
      .flat()
      .some(
        ({ version_added, version_removed, prefix, alternative_name, flags }) =>
          numberOf(version_added) <= version &&
          !(numberOf(version_removed) <= version || prefix || alternative_name || flags),
      ),
  );

/** A part of MDN's tree, as pairs of name and feature. */
export const features = (owner) => Object.entries(owner).filter(([, feature]) => feature.__compat);

export const lacking = (owner) =>
  features(owner).flatMap(([name, feature]) => (isSupported(feature) ? [] : name));

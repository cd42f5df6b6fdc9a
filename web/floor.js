// Says what to do when the client cannot start. It is ES5, so that any browser can run it.

(function () {
  /** @type {Record<string, Record<string, string[]>>} */
  var ADVICE = {
    tooOld: {
      en: [
        "This browser is too old for Buzzroom.",
        "On a TV: open this address on a laptop, and cast its tab or plug in a cable. On a phone: update it (an iPhone needs iOS 15.4), or borrow another."
      ],
      es: [
        "Este navegador es demasiado antiguo para Buzzroom.",
        "En una tele: abre esta dirección en un portátil y envía su pestaña a la tele o conecta un cable. En un móvil: actualízalo (un iPhone necesita iOS 15.4) o pide otro prestado."
      ],
      de: [
        "Dieser Browser ist zu alt für Buzzroom.",
        "Am Fernseher: Öffne diese Adresse auf einem Laptop und streame den Tab oder schließ ein Kabel an. Am Handy: Aktualisiere es (ein iPhone braucht iOS 15.4) oder leih dir ein anderes."
      ]
    },
    notLoaded: {
      en: ["Buzzroom did not load.", "Check your Wi-Fi, and reload this page."],
      es: ["Buzzroom no se ha cargado.", "Comprueba tu wifi y vuelve a cargar esta página."],
      de: ["Buzzroom wurde nicht geladen.", "Prüfe dein WLAN und lade diese Seite neu."]
    }
  };

  /** @param {Element} parent @param {string} tag @param {string} text */
  function add(parent, tag, text) {
    var element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    return element;
  }

  /** Shows every language, since a TV's browser is seldom set to its owner's. @param {string} trouble */
  function advise(trouble) {
    var root = document.getElementById("page");
    if (!root || !document.querySelector(".splash")) return;
    document.body.removeChild(root);
    var page = add(document.body, "main", "");
    page.className = "advice";
    Object.keys(ADVICE[trouble]).forEach(function (language) {
      var section = add(page, "section", "");
      section.lang = language;
      add(section, "h2", ADVICE[trouble][language][0]);
      add(section, "p", ADVICE[trouble][language][1]);
    });
    add(page, "p", location.href).className = "address";
  }

  // Chromium 85 was the first with `Promise.any`, and iOS 15.4 the first with `<dialog>`.
  if (!("Promise" in window && "any" in Promise && "HTMLDialogElement" in window)) advise("tooOld");
  window.addEventListener(
    "error",
    function (event) {
      if (event.error instanceof SyntaxError) advise("tooOld");
      else if (event.target instanceof HTMLScriptElement) advise("notLoaded");
    },
    true
  );
})();

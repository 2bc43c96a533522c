// What ipywidgets cannot tell Python. It runs once for each page, from a style tag's onload.
if (!window.battleforgeStudio) {
  window.battleforgeStudio = true;
  const listen = (type, handle) => document.addEventListener(type, event => {
    const studio = event.target.closest?.(".bf-studio");
    if (studio) handle(event, studio);
  }, true);

  // A slider does not say when it is let go, so each new grab starts a new step of undo.
  for (const type of ["pointerdown", "keydown"]) {
    listen(type, (event, studio) => {
      if (event.target.closest(".widget-slider")) studio.querySelector(".bf-new-gesture").click();
    });
  }

  // Likewise, all that is typed in one visit to a formula's box is one step.
  const FORMULA = ".bf-formula textarea";
  listen("focusin", ({target}, studio) => {
    if (!target.matches(FORMULA)) return;
    target.spellcheck = false;
    studio.querySelector(".bf-new-gesture").click();
  });
  // Unlike setting the value, `insertText` keeps the box's own undo.
  listen("keydown", event => {
    const {target} = event, isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing);
    if (event.key !== "Enter" || !isPlain || !target.matches(FORMULA)) return;
    const line = target.value.slice(0, target.selectionStart).split("\n").at(-1);
    event.preventDefault();
    if (target.closest(".bf-one-line")) return;
    document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}${/:\s*$/.test(line) ? "    " : ""}`);
  });
  listen("mousedown", event => {
    const name = event.target.dataset.types;
    if (!name) return;
    event.preventDefault();
    if (event.detail > 1) return;
    event.target.closest(".bf-formula").querySelector("textarea").focus({preventScroll: true});
    document.execCommand("insertText", false, name);
  });

  // From a frame of its own, so that the roster is printed without the notebook around it.
  listen("click", (event, studio) => {
    if (!event.target.closest(".bf-print")) return;
    document.querySelector("iframe.bf-printing")?.remove();
    const frame = Object.assign(document.createElement("iframe"), {className: "bf-printing"});
    frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
    frame.srcdoc = `<!doctype html>${studio.querySelector(".bf-sheet").outerHTML}`;
    frame.onload = () => frame.contentWindow.print();
    document.body.append(frame);
  });

  // ipywidgets' own upload sends any file whole, and one over 10 MB drops the connection with
  // no message. This sends more than Python accepts, so that it can refuse, but less than that.
  listen("click", event => {
    const row = event.target.closest(".bf-upload")?.closest(".bf-row");
    if (!row) return;
    const chooser = Object.assign(document.createElement("input"), {type: "file", accept: "image/*"});
    chooser.onchange = () => {
      const [file] = chooser.files, reader = new FileReader();
      reader.onload = () => {
        const field = row.querySelector(".bf-uploaded input");
        field.value = JSON.stringify([file.name, reader.result.split(",")[1] ?? ""]);
        field.dispatchEvent(new Event("change", {bubbles: true}));
      };
      if (file) reader.readAsDataURL(file.slice(0, 6 * 2 ** 20));
    };
    chooser.click();
  });
}

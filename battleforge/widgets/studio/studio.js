// What ipywidgets cannot tell Python. It runs once for each page, from a style tag's onload.
if (!window.battleforgeStudio) {
  window.battleforgeStudio = true;
  const listen = (type, handle) => document.addEventListener(type, event => {
    const studio = event.target.closest?.(".bf-studio");
    if (studio) handle(event, studio);
  }, true);
  const press = (studio, name) => {
    const button = studio.querySelector(name);
    if (button.offsetParent || name === ".bf-new-gesture") button.click();
  };

  // A slider does not say when it is let go, so each new grab starts a new step of undo.
  for (const type of ["pointerdown", "keydown"]) {
    listen(type, (event, studio) => {
      if (event.target.closest(".widget-slider")) press(studio, ".bf-new-gesture");
    });
  }

  // Keys pressed in the studio must not reach JupyterLab, where `d d` deletes the cell.
  listen("pointerdown", (event, studio) => {
    studio.tabIndex = -1;
    studio.dataset.lmSuppressShortcuts = "true";
  });
  listen("click", (event, studio) => {
    // A button that gets hidden or disabled would hand the focus back to the notebook.
    if (event.isTrusted && event.detail && event.target.closest("button")) {
      studio.focus({preventScroll: true});
    }
  });

  listen("keydown", (event, studio) => {
    if (!event.ctrlKey && !event.metaKey) return;
    const key = event.key.toLowerCase();
    const name = {s: ".bf-save", y: ".bf-redo", z: event.shiftKey ? ".bf-redo" : ".bf-undo"}[key];
    const isTyping = event.target.matches("input[type=text]");
    if (!name || (isTyping && key !== "s")) return;
    event.preventDefault();
    event.stopPropagation();
    if (isTyping) studio.focus({preventScroll: true}); // which enters what was typed
    press(studio, name);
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

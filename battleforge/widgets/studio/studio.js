// What ipywidgets cannot tell Python. It runs once for each page, from a style tag's onload.
if (!window.battleforgeStudio) {
  window.battleforgeStudio = true;
  const listen = (type, handle) => document.addEventListener(type, event => {
    const studio = event.target.closest?.(".bf-studio");
    if (studio) handle(event, studio);
  }, true);
  // The map gets the focus if it shows, so that Esc and Delete reach it.
  const leave = studio => {
    const map = studio.querySelector(".bf-map canvas");
    (map?.offsetParent ? map : studio).focus({preventScroll: true});
  };

  // A slider does not say when it is let go, so each new grab starts a new step of undo.
  for (const type of ["pointerdown", "keydown"]) {
    listen(type, (event, studio) => {
      if (event.target.closest(".widget-slider")) studio.querySelector(".bf-new-gesture").click();
    });
  }

  // Keys pressed in the studio must not reach JupyterLab, where `d d` deletes the cell.
  for (const type of ["pointerdown", "focusin"]) {
    listen(type, (event, studio) => {
      studio.tabIndex = -1;
      studio.dataset.lmSuppressShortcuts = "true";
    });
  }
  listen("click", (event, studio) => {
    // A button that gets hidden or disabled would hand the focus back to the notebook.
    if (event.detail && event.target.closest("button")) leave(studio);
  });

  // Ctrl+Z belongs to a text box only while it holds typing that has not been entered.
  listen("input", event => event.target.dataset.typing = "true");
  listen("change", event => delete event.target.dataset.typing);

  listen("keydown", (event, studio) => {
    const isInBox = event.target.matches("input[type=text]");
    const key = event.key.toLowerCase();
    let button = isInBox && key === "enter" && event.target.closest(".bf-submits")?.querySelector("button");
    if ((event.ctrlKey || event.metaKey) && (key === "s" || !(isInBox && event.target.dataset.typing))) {
      const name = {s: ".bf-save", y: ".bf-redo", z: event.shiftKey ? ".bf-redo" : ".bf-undo"}[key];
      button = name && studio.querySelector(name);
    }
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    if (isInBox) leave(studio); // which sends what was typed, ahead of the click
    if (button.offsetParent) button.click();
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

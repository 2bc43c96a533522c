// The pointer and the keyboard in every widget. It runs once for each page, from a style's onload.
if (!window.battleforgePage) {
  window.battleforgePage = true;
  const DRAG_PIXELS = 12, MORE_PIXELS = 20;
  const TEXT_BOX = "input[type=text], textarea";
  const CANVAS_KEYS = /^(.|Arrow\w+|Escape|Delete|Backspace)$/;
  const listen = (type, handle) => window.addEventListener(type, event => {
    if (event.target instanceof Element) handle(event, event.target.closest(".bf-widget"));
  }, true);
  const drop = event => {
    event.preventDefault();
    event.stopPropagation();
  };
  const shown = (widget, selector) => [...widget.querySelectorAll(selector)].find(part => part.offsetParent);
  const focusCanvas = widget => (shown(widget, "canvas:not(.bf-still)") ?? widget).focus({preventScroll: true});

  // A double click is one click, even if the first has put something else under the pointer.
  let firstControl = null, extraPress = null;
  listen("mousedown", (event, widget) => {
    const control = event.target.closest("button, canvas, input, label, select, summary, textarea, .widget-slider");
    if (event.detail < 2) firstControl = widget && control;
    const takesMore = control === firstControl && control?.matches(`.bf-repeats, ${TEXT_BOX}, select, .widget-slider`);
    extraPress = event.detail > 1 && firstControl && !takesMore ? event : null;
    if (extraPress) drop(event);
  });
  for (const type of ["click", "dblclick"]) {
    listen(type, event => extraPress && event.detail && drop(event));
  }
  // A drag that begins right after a click is a gesture of its own.
  listen("mousemove", event => {
    if (!extraPress?.target.matches(".bf-drags") || !event.buttons) return;
    const {target, clientX, clientY} = extraPress;
    if (Math.hypot(event.clientX - clientX, event.clientY - clientY) < DRAG_PIXELS) return;
    target.dispatchEvent(new MouseEvent("mousedown", {clientX, clientY, bubbles: true}));
  });

  // ipycanvas would keep the wheel from the notebook, and report a right click as a left one.
  window.addEventListener("wheel", event => {
    if (event.target.matches?.("canvas.bf-canvas:not(.bf-zooms)")) event.stopPropagation();
  }, {capture: true, passive: true});
  listen("mousedown", event => {
    if (event.button && event.target.matches("canvas.bf-canvas")) event.stopPropagation();
  });

  // A click anywhere in a widget gives it the keyboard.
  for (const type of ["pointerdown", "focusin"]) {
    listen(type, (event, widget) => {
      if (!widget) return;
      widget.tabIndex = -1;
      if (!widget.contains(document.activeElement)) widget.focus({preventScroll: true});
    });
  }
  listen("click", (event, widget) => {
    if (!widget || event.cancelBubble || !event.detail) return;
    if (event.target.closest("button")) focusCanvas(widget);
  });
  listen("pointerdown", (event, widget) => { // a drag may end anywhere
    if (!widget || !event.target.closest(".bf-replay .widget-slider")) return;
    window.addEventListener("pointerup", () => setTimeout(focusCanvas, 0, widget), {once: true});
  });
  // "more" is part of the box that it scrolls.
  listen("click", ({target, clientY}) => {
    if (!target.matches(".bf-pages, .bf-inspector, .bf-shop-list")) return;
    if (target.getBoundingClientRect().bottom - clientY < MORE_PIXELS) target.scrollBy(0, 0.8 * target.clientHeight);
  });
  // The name that Save as offers is there to be typed over.
  listen("focusin", ({target}) => target.matches(".bf-prompt input") && target.select());
  // It keeps the focus when the control that has it is hidden, disabled or removed.
  let focused = null, focusedWidgets = [], frame = 0;
  const keepFocus = () => {
    if (!focused.disabled && focused.checkVisibility({visibilityProperty: true})) return;
    const widget = focusedWidgets.find(each => each.offsetParent);
    if (widget && [focused, document.body].includes(document.activeElement)) focusCanvas(widget);
  };
  // Asking whether it shows lays the page out, so that is done once a frame, not once a message.
  const changes = new MutationObserver(() => {
    cancelAnimationFrame(frame);
    if (focused.disabled || !focused.isConnected) keepFocus();
    else frame = requestAnimationFrame(keepFocus);
  });
  listen("focusin", (event, widget) => {
    changes.disconnect();
    cancelAnimationFrame(frame);
    if (!widget) return;
    focused = event.target;
    focusedWidgets = [widget, widget.closest(".bf-studio") ?? widget];
    changes.observe(focusedWidgets[1], {subtree: true, childList: true, attributeFilter: ["class", "disabled"]});
  });

  // Ctrl+Z and Esc belong to a text box only while it holds typing that has not been entered.
  const beforeTyping = new WeakMap();
  listen("beforeinput", ({target}, widget) => {
    if (widget && !beforeTyping.has(target)) beforeTyping.set(target, target.value);
  });
  for (const type of ["change", "focusout"]) listen(type, event => beforeTyping.delete(event.target));

  const press = (event, widget, button) => {
    drop(event);
    if (event.target.matches(TEXT_BOX)) focusCanvas(widget); // which sends what was typed
    button?.click();
  };
  const save = (event, widget) => {
    const button = widget.closest(".bf-studio")?.querySelector(".bf-save");
    if (button) return press(event, widget, button);
    drop(event);
    widget.parentElement.dispatchEvent(new KeyboardEvent("keydown", event)); // saves the notebook
  };
  // Esc takes back one thing. With nothing left, it hands the keyboard back to the notebook.
  const escape = (event, widget) => {
    const {target} = event, dismiss = shown(widget.closest(".bf-studio") ?? widget, ".bf-dismiss");
    if (dismiss) return press(event, widget, dismiss);
    if (target.matches(".bf-formula textarea")) return press(event, widget); // it has sent every key
    if (beforeTyping.has(target)) {
      target.value = beforeTyping.get(target);
      return press(event, widget);
    }
    const holder = shown(widget, "canvas.bf-holding");
    if (holder && holder !== target) {
      holder.dispatchEvent(new KeyboardEvent("keydown", event));
    } else if (!holder) {
      target.blur();
      widget.closest(".jp-Cell")?.focus({preventScroll: true});
    }
  };

  listen("keydown", (event, widget) => {
    if (!widget || event.isComposing) return;
    const {target} = event, key = event.key?.toLowerCase(), isInBox = target.matches(TEXT_BOX);
    const isCommand = event.ctrlKey || event.metaKey;
    // JupyterLab's shortcuts are off, since `d d` deletes the cell. Only the target's own mark counts.
    const isStale = widget.matches(".bf-stale, .jupyter-widgets-disconnected");
    target.toggleAttribute("data-lm-suppress-shortcuts", !(isStale && (isCommand || key === "enter")));
    if (isStale && key !== "escape") return;
    const actsOnce = isCommand ? key === "s" : ["enter", "escape", ...(isInBox ? [] : [..." te1234567890", "delete", "backspace"])].includes(key);
    if (event.repeat && actsOnce && !(key === "enter" && target.matches(".bf-repeats"))) return drop(event);
    const isSave = isCommand && key === "s";
    const form = isInBox && (isSave ? target.closest(".bf-file") : key === "enter" && target.closest(".bf-submits"));
    if (form) return press(event, widget, form.querySelector("button"));
    if (isSave) return save(event, widget);
    if (isCommand && ["y", "z"].includes(key) && !beforeTyping.has(target)) {
      return press(event, widget, shown(widget, key === "y" || event.shiftKey ? ".bf-redo" : ".bf-undo"));
    }
    if (key === "escape") return escape(event, widget);
    // ipycanvas cancels every key that reaches it, even Tab and the browser's own.
    if (target.matches("canvas") && (isCommand || event.altKey || !CANVAS_KEYS.test(event.key))) event.stopPropagation();
  });
}

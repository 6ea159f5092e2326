// Makes every page of the site work: its explorers, its downloads, its contents and its print.
//
// The site has no kernel, so each picture of an explorer, a *frame*, was drawn when the site was
// built. A page that is opened from a file may fetch nothing but scripts. So frames and notebooks
// come as scripts, which call `receiveFrames` and `saveFile`.

const FRAMES_FOLDER = new URL("frames/", document.currentScript.src);
const NO_FRAMES_MESSAGE =
  "The controls cannot work, because their pictures did not load. Try reloading the page.";

/** Runs the script at this address. Calls `whenDone`, if given, once it has run or has failed. */
function loadScript(address, whenDone) {
  const script = document.createElement("script");
  script.src = address;
  script.onload = whenDone;
  script.onerror = whenDone;
  document.head.append(script);
}

// Explorers

/** Returns the form's field for the control at this position. */
function fieldOf(form, position) {
  return form.elements[`control-${position}`];
}

/** Returns the position of the field's value among the control's readouts. */
function chosenReadout(control, field) {
  if (control.kind !== "box") {
    return Number(field.value);
  }
  const readout = field.checked ? "on" : "off";
  const position = control.readouts.indexOf(readout);
  return Math.max(0, position); // a box may have only one of the two values
}

/** Returns the position of the frame that the form asks for. The last control varies fastest. */
function chosenFrame(form, controls) {
  let frame = 0;
  for (const [position, control] of controls.entries()) {
    const readout = chosenReadout(control, fieldOf(form, position));
    frame = frame * control.readouts.length + readout;
  }
  return frame;
}

/** Writes each slider's value beside it, and gives that to screen readers too. */
function labelSliders(form, controls) {
  for (const [position, control] of controls.entries()) {
    if (control.kind === "slider") {
      const slider = fieldOf(form, position);
      const readout = control.readouts[slider.value];
      slider.setAttribute("aria-valuetext", readout);
      slider.nextElementSibling.textContent = readout;
    }
  }
}

/** Gives the element `shown` exactly the attributes of `wanted`. */
function patchAttributes(shown, wanted) {
  for (const { name } of [...shown.attributes]) {
    if (!wanted.hasAttribute(name)) {
      shown.removeAttribute(name);
    }
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) {
      shown.setAttribute(name, value);
    }
  }
}

/** Makes the children of `shown` equal to those of `wanted`, some of which it takes over. */
function patchChildren(shown, wanted) {
  const shownChildren = [...shown.childNodes];
  const wantedChildren = [...wanted.childNodes];
  for (const [position, child] of wantedChildren.entries()) {
    if (position < shownChildren.length) {
      patch(shownChildren[position], child);
    } else {
      shown.append(child);
    }
  }
  for (const surplus of shownChildren.slice(wantedChildren.length)) {
    surplus.remove();
  }
}

/** Makes `shown` equal to `wanted`. Equal parts stay, so the axes are not laid out again. */
function patch(shown, wanted) {
  if (shown.isEqualNode(wanted)) {
    return;
  }
  const isContainer = shown instanceof Element && shown.matches("div, svg");
  if (isContainer && shown.nodeName === wanted.nodeName) {
    patchAttributes(shown, wanted);
    patchChildren(shown, wanted);
  } else {
    shown.replaceWith(wanted);
  }
}

/** Makes an explorer follow its controls. A frame is a list of positions in `lines` of HTML. */
function connectControls(explorer, { controls, lines, frames }) {
  const form = explorer.querySelector("form");
  const canvas = explorer.querySelector(".canvas");

  function redraw() {
    labelSliders(form, controls);
    const frame = frames[chosenFrame(form, controls)];
    const wanted = canvas.cloneNode();
    wanted.innerHTML = frame.map((position) => lines[position]).join("\n");
    patch(canvas, wanted);
  }

  function describeToScreenReaders() {
    const picture = canvas.querySelector("[aria-label]");
    explorer.querySelector(".spoken").textContent = picture?.ariaLabel ?? "";
  }

  form.oninput = redraw;
  form.onchange = describeToScreenReaders;
  redraw(); // a control may have moved while the frames were on their way
  explorer.classList.add("ready");
}

/** Starts every explorer of this name. The script that holds their frames calls this. */
function receiveFrames(name, data) {
  for (const explorer of document.querySelectorAll(`.explorer[data-name="${name}"]`)) {
    connectControls(explorer, data);
  }
}

/** Tells the reader if an explorer has got no frames, and then turns its controls off. */
function reportMissingFrames(explorer) {
  if (explorer.classList.contains("ready")) {
    return;
  }
  explorer.querySelector(".trouble").textContent = NO_FRAMES_MESSAGE;
  for (const input of explorer.querySelectorAll("input")) {
    input.disabled = true;
  }
}

/** Asks for an explorer's frames, unless that has been done. slides.js calls this too. */
function loadFrames(explorer) {
  nearScreenObserver.unobserve(explorer);
  if (explorer.dataset.requested) {
    return;
  }
  explorer.dataset.requested = "yes";
  const address = new URL(`${explorer.dataset.name}.js`, FRAMES_FOLDER);
  loadScript(address, () => reportMissingFrames(explorer));
}

/** Loads the frames of those explorers that have come near the screen. */
function loadFramesNearScreen(entries) {
  for (const entry of entries) {
    if (entry.isIntersecting) {
      loadFrames(entry.target);
    }
  }
}

const nearScreenObserver = new IntersectionObserver(loadFramesNearScreen, { rootMargin: "1200px" });

/** Has each explorer load its frames when the reader scrolls near it. */
function setUpExplorers() {
  for (const explorer of document.querySelectorAll(".explorer")) {
    nearScreenObserver.observe(explorer);
    explorer.querySelector("form").onsubmit = (event) => event.preventDefault();
  }
}

// Downloads

/** Has the browser save a notebook. The script that holds the notebook's text calls this. */
function saveFile(name, text) {
  const notebook = new Blob([text], { type: "application/x-ipynb+json" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(notebook);
  link.download = name;
  link.click();
}

/** Makes the download buttons work from a file, where a browser would only show the notebook. */
function setUpDownloads() {
  if (location.protocol !== "file:") {
    return;
  }
  for (const link of document.querySelectorAll(".button[download]")) {
    link.onclick = (event) => {
      event.preventDefault();
      loadScript(`${link.href}.js`);
    };
  }
}

// The contents and the print

/** Keeps the table of contents open while there is room for it in the margin. */
function setUpContents() {
  const contents = document.querySelector(".contents details");
  if (!contents) {
    return;
  }
  const hasMargin = matchMedia("(min-width: 88rem)");

  function openIfThereIsRoom() {
    contents.open = hasMargin.matches;
  }

  hasMargin.onchange = openIfThereIsRoom;
  openIfThereIsRoom();
}

/** Opens each hint, reply and result until the print is over, since paper cannot unfold them. */
function unfoldForPrint() {
  const folded = document.querySelectorAll(":is(.cell details, .spoiler):not([open])");

  function setOpen(isOpen) {
    for (const details of folded) {
      details.open = isOpen;
    }
  }

  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

setUpExplorers();
setUpDownloads();
setUpContents();
addEventListener("beforeprint", unfoldForPrint);

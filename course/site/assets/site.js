// Explorers with no kernel: every picture was drawn when the site was built.
// Frames come as scripts, because a page opened from a file may not fetch anything else.
const FRAMES = new URL("frames/", document.currentScript.src);

function loadScript(address, whenOver) {
  const script = document.createElement("script");
  script.src = address;
  script.onload = script.onerror = whenOver;
  document.head.append(script);
}

function chosen(form, control, number) {
  const field = form.elements[`control-${number}`];
  if (control.kind === "box") return Math.max(0, control.readouts.indexOf(field.checked ? "on" : "off"));
  if (control.kind === "slider") {
    field.setAttribute("aria-valuetext", control.readouts[field.value]);
    field.nextElementSibling.textContent = control.readouts[field.value];
  }
  return Number(field.value);
}

// Changes only what differs, so that the browser need not lay out the axes again.
function patch(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown.nodeName !== wanted.nodeName || !shown.matches?.("div, svg")) return shown.replaceWith(wanted);
  for (const { name } of [...shown.attributes]) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  const before = [...shown.childNodes], after = [...wanted.childNodes];
  after.forEach((node, place) => (before[place] ? patch(before[place], node) : shown.append(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

function receiveFrames(name, { controls, lines, frames }) {
  for (const explorer of document.querySelectorAll(`.explorer[data-name="${name}"]`)) {
    const form = explorer.querySelector("form"), canvas = explorer.querySelector(".canvas");
    const redraw = () => {
      const place = controls.reduce(
        (place, control, number) => place * control.readouts.length + chosen(form, control, number), 0);
      const wanted = canvas.cloneNode();
      wanted.innerHTML = frames[place].map((line) => lines[line]).join("\n");
      patch(canvas, wanted);
    };
    form.oninput = redraw;
    form.onchange = () => {
      explorer.querySelector(".spoken").textContent = canvas.querySelector("[aria-label]")?.ariaLabel ?? "";
    };
    redraw(); // a control may have moved while the frames were on their way
    explorer.classList.add("ready");
  }
}

function loadFrames(explorer) {
  nearScreen.unobserve(explorer);
  if (explorer.dataset.requested) return;
  explorer.dataset.requested = "yes";
  loadScript(new URL(`${explorer.dataset.name}.js`, FRAMES), () => {
    if (explorer.matches(".ready")) return;
    explorer.querySelector(".trouble").textContent = "The controls cannot work, because their pictures did not load. Try reloading the page.";
    for (const input of explorer.querySelectorAll("input")) input.disabled = true;
  });
}

const nearScreen = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => loadFrames(entry.target)),
  { rootMargin: "1200px" });
for (const explorer of document.querySelectorAll(".explorer")) {
  nearScreen.observe(explorer);
  explorer.querySelector("form").onsubmit = (event) => event.preventDefault();
}

// From a file, a browser shows a notebook and does not save it. So each also comes as a script.
function saveFile(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  link.download = name;
  link.click();
}
for (const link of document.querySelectorAll('.button[download]')) {
  link.onclick = (event) => {
    if (location.protocol !== "file:") return;
    event.preventDefault();
    loadScript(`${link.href}.js`);
  };
}

// The contents stand open where there is room for them in the margin.
const contents = document.querySelector(".contents details");
const hasMargin = matchMedia("(min-width: 88rem)");
if (contents) (hasMargin.onchange = () => (contents.open = hasMargin.matches))();

// Paper cannot unfold a hint, a reply or a result.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(":is(.cell details, .spoiler):not([open])");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

// One slide at a time. The address holds the slide's number, so a reload keeps the place.
const slides = [...document.querySelectorAll(".slide")];
let current = 0;

// Shrinks the type until the slide fits. On a phone a long slide scrolls instead.
function fit(slide) {
  let scale = 1;
  slide.style.setProperty("--fit", scale);
  while (innerWidth > 700 && scale > 0.5 && slide.scrollHeight > slide.clientHeight) {
    slide.style.setProperty("--fit", (scale -= 0.03));
  }
}

function show(number) {
  current = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((slide, place) => slide.classList.toggle("current", place === current));
  fit(slides[current]);
  // Or the button or slider that was used last would keep the keys.
  slides[current].tabIndex = 0;
  slides[current].focus();
  document.querySelector(".count").textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
  for (const coming of slides.slice(current, current + 3)) coming.querySelectorAll(".explorer").forEach(loadFrames);
}

// The plan links to a step, and a reload to a number.
function showAddressed() {
  const step = slides.findIndex((slide) => `#${slide.id}` === location.hash);
  show(step < 0 ? (parseInt(location.hash.slice(1)) || 1) - 1 : step);
}

const STEPS = {
  PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1, " ": 1,
  Home: -Infinity, End: Infinity,
};
// A control keeps only the keys that it needs. Up, Down, Page Up and Page Down, a clicker's, always turn.
const KEPT_BY = {
  ArrowRight: "[type=range], [type=radio]", ArrowLeft: "[type=range], [type=radio]",
  Home: "[type=range]", End: "[type=range]", " ": "[type=checkbox], button, summary",
};

// In a narrow window a slide may be too long, and Up and Down then scroll to its end first.
function scrollsSlide(key) {
  const { scrollTop, scrollHeight, clientHeight } = slides[current];
  if (key === "ArrowUp") return scrollTop > 0;
  return key === "ArrowDown" && scrollTop + clientHeight < scrollHeight - 1;
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const options = slides[current].querySelectorAll(".question summary");
  if (event.key === "Escape") slides[current].focus();
  else if (/^[a-z]$/i.test(event.key)) options[parseInt(event.key, 36) - 10]?.click();
  else if (scrollsSlide(event.key)) {
    event.preventDefault();
    slides[current].scrollBy(0, (STEPS[event.key] * innerHeight) / 3);
  } else if (event.key in STEPS && !event.target.matches(KEPT_BY[event.key] ?? ":not(*)")) {
    event.preventDefault();
    show(current + (event.key === " " && event.shiftKey ? -1 : STEPS[event.key]));
  }
});
// One reply is open at a time. After a click on an option, Space still turns the slide.
slides.forEach((slide, place) => {
  for (const option of slide.querySelectorAll(".question details")) {
    option.name = `options-${place}`;
    option.ontoggle = () => fit(slide);
    option.onclick = (event) => event.detail && slide.focus();
  }
});
for (const button of document.querySelectorAll("[data-step]")) {
  button.onclick = () => show(current + Number(button.dataset.step));
}
addEventListener("hashchange", showAddressed);
addEventListener("resize", () => fit(slides[current]));
document.body.classList.add("presenting");
showAddressed();

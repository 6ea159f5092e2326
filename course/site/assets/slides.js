// Shows a deck one slide at a time. It runs after site.js, whose `loadFrames` it calls.
//
// The address holds the slide's number, so that a reload keeps the place.

const WIDEST_PHONE = 700; // in pixels
const SMALLEST_SCALE = 0.5;
const SCALE_STEP = 0.03;
const SLIDES_LOADED_AHEAD = 2;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

// These give the number of slides by which each key turns.
const STEP_BY_KEY = {
  PageDown: 1,
  PageUp: -1,
  ArrowRight: 1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowUp: -1,
  " ": 1,
  Home: -Infinity,
  End: Infinity,
};
// These controls keep a key for themselves. None keeps Up, Down, Page Up or Page Down, which a
// presenter's clicker sends.
const CONTROLS_BY_KEY = {
  ArrowRight: "[type=range], [type=radio]",
  ArrowLeft: "[type=range], [type=radio]",
  Home: "[type=range]",
  End: "[type=range]",
  " ": "[type=checkbox], button, summary",
};

const slides = [...document.querySelectorAll(".slide")];
let currentPosition = 0; // the audience sees numbers, which start at 1

// Showing a slide

/** Returns the slide that is on the screen. */
function currentSlide() {
  return slides[currentPosition];
}

/** Shrinks the type until the slide fits. On a phone a long slide scrolls instead. */
function shrinkToFit(slide) {
  let scale = 1;
  slide.style.setProperty("--fit", scale);
  if (innerWidth <= WIDEST_PHONE) {
    return;
  }
  while (scale > SMALLEST_SCALE && slide.scrollHeight > slide.clientHeight) {
    scale -= SCALE_STEP;
    slide.style.setProperty("--fit", scale);
  }
}

/** Loads the frames of the explorers on the current slide and on the next few. */
function loadComingFrames() {
  const end = currentPosition + 1 + SLIDES_LOADED_AHEAD;
  for (const slide of slides.slice(currentPosition, end)) {
    for (const explorer of slide.querySelectorAll(".explorer")) {
      loadFrames(explorer);
    }
  }
}

/** Shows the slide at this position, or the nearest one that the deck has. */
function showSlide(position) {
  const lastPosition = slides.length - 1;
  currentPosition = Math.max(0, Math.min(lastPosition, position));
  const shown = currentSlide();
  for (const slide of slides) {
    slide.classList.toggle("current", slide === shown);
  }
  shrinkToFit(shown);
  // Without the focus here, the button or slider that was used last would keep the keys.
  shown.tabIndex = 0;
  shown.focus();

  const number = currentPosition + 1;
  document.querySelector(".count").textContent = `${number} / ${slides.length}`;
  history.replaceState(null, "", `#${number}`);
  loadComingFrames();
}

/** Goes this many slides forward, or back if the step is negative. */
function turnBy(step) {
  showSlide(currentPosition + step);
}

/** Shows the slide that the address names: by its id from the plan, or else by its number. */
function showAddressedSlide() {
  const positionById = slides.findIndex((slide) => `#${slide.id}` === location.hash);
  if (positionById >= 0) {
    showSlide(positionById);
    return;
  }
  const number = parseInt(location.hash.slice(1)) || 1;
  showSlide(number - 1);
}

// Keys

/** Opens or closes the reply to the option with this letter, if the slide has one. */
function toggleReply(letter) {
  const options = currentSlide().querySelectorAll(".question summary");
  const position = LETTERS.indexOf(letter.toLowerCase());
  options[position]?.click();
}

/** Says whether the key scrolls. Up and Down go to the end of a long slide before they turn it. */
function scrollsSlide(key) {
  const { scrollTop, scrollHeight, clientHeight } = currentSlide();
  if (key === "ArrowUp") {
    return scrollTop > 0;
  }
  if (key === "ArrowDown") {
    return scrollTop + clientHeight < scrollHeight - 1; // `scrollTop` may be a fraction short
  }
  return false;
}

/** Says whether the key was pressed in a control that needs it. */
function isKeptByControl(event) {
  const controls = CONTROLS_BY_KEY[event.key];
  return controls !== undefined && event.target.matches(controls);
}

/** Returns the number of slides by which a key of `STEP_BY_KEY` turns. Shift+Space goes back. */
function stepOf(event) {
  if (event.key === " " && event.shiftKey) {
    return -1;
  }
  return STEP_BY_KEY[event.key];
}

/** Does what a key asks for, and leaves the browser's own shortcuts alone. */
function handleKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) {
    return;
  }
  if (event.key === "Escape") {
    currentSlide().focus();
  } else if (/^[a-z]$/i.test(event.key)) {
    toggleReply(event.key);
  } else if (scrollsSlide(event.key)) {
    event.preventDefault();
    const thirdOfScreen = innerHeight / 3;
    currentSlide().scrollBy(0, stepOf(event) * thirdOfScreen);
  } else if (event.key in STEP_BY_KEY && !isKeptByControl(event)) {
    event.preventDefault();
    turnBy(stepOf(event));
  }
}

// Setting up

/** Lets only one reply of a slide be open at a time, and keeps the slide fitting when one is. */
function setUpOptions(slide, position) {
  for (const option of slide.querySelectorAll(".question details")) {
    option.name = `options-${position}`; // the browser closes the others of one name
    option.ontoggle = () => shrinkToFit(slide);
    option.onclick = (event) => {
      const isFromPointer = event.detail > 0;
      if (isFromPointer) {
        slide.focus(); // so that Space still turns the slide
      }
    };
  }
}

for (const [position, slide] of slides.entries()) {
  setUpOptions(slide, position);
}
for (const button of document.querySelectorAll("[data-step]")) {
  button.onclick = () => turnBy(Number(button.dataset.step));
}
addEventListener("keydown", handleKey);
addEventListener("hashchange", showAddressedSlide);
addEventListener("resize", () => shrinkToFit(currentSlide()));
document.body.classList.add("presenting");
showAddressedSlide();

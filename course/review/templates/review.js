// Keys, and saving without leaving the page, so that a failed save keeps what was typed.
"use strict";

const find = (selector) => document.querySelector(selector);
const items = () => [...document.querySelectorAll("[name=missed]")];

// Nothing is saved until a new answer has been on screen for a moment.
const GLANCE_MS = 400;
let readyAt = 0;
let isIgnoring = false;

const isEarly = () => document.body.inert || performance.now() < readyAt;

function ignore() {
  isIgnoring = true;
  find("#too-soon")?.removeAttribute("hidden");
}

// The answers saved in this tab, oldest first.
const trail = () => JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");

function addToTrail() {
  const { answer, address } = find("#answer").dataset;
  const steps = [...trail().filter((step) => step.answer !== answer), { answer, address }];
  sessionStorage.setItem(location.pathname, JSON.stringify(steps));
}

// Undo opens the answer that was saved last. From there it goes on down the trail.
function showUndo() {
  const query = new URLSearchParams(location.search);
  const steps = trail();
  const here = steps.findIndex((step) => step.answer === query.get("answer"));
  const earlier = query.has("undo") && here >= 0 ? steps.slice(0, here) : steps;
  const before = earlier.findLast((step) => step.answer !== find("#answer")?.dataset.answer);
  if (!before || !find("#undo")) return;
  Object.assign(find("#undo"), { href: `${before.address}&undo=1`, hidden: false });
}

function readForm() {
  const missed = Object.fromEntries(items().map((item) => [item.value, item.checked]));
  return { missed, comment: find("#comment")?.value, score: find("[name=score]").value };
}

// Whatever is not given stays as it is.
function fillForm({ missed, comment, score }) {
  for (const item of items()) item.checked = missed?.[item.value] ?? item.checked;
  if (find("#comment")) find("#comment").value = comment ?? find("#comment").value;
  find("[name=score]").value = score ?? find("[name=score]").value;
}

// What is entered but not saved is kept under a digest of the answer, so no other can get it.
const draftName = () => `draft ${find("#mark").dataset.draft}`;
const storedDraft = () => JSON.parse(localStorage.getItem(draftName()));
const markShown = () => find("[name=mark_shown]").value;

function keepDraft() {
  localStorage.setItem(draftName(), JSON.stringify({ ...readForm(), markShown: markShown() }));
  find("#stale-draft").hidden = true;
  showScore();
}

function putInForm(fields) {
  fillForm(fields);
  keepDraft();
  find("#draft").hidden = false;
}

// A draft from before the answer's present mark is only offered, so that Enter cannot save it.
function restoreDraft() {
  const draft = storedDraft();
  if (draft?.markShown === markShown()) putInForm(draft);
  else if (draft) find("#stale-draft").hidden = false;
}

function putBack({ missed, comment, score }) {
  const ticks = missed && items().map((item) => [item.value, missed.includes(item.value)]);
  putInForm({ missed: ticks && Object.fromEntries(ticks), comment, score });
}

function toggleAll() {
  const all = items().every((item) => item.checked);
  for (const item of items()) item.checked = !all;
}

// A number typed outside the fields may be items, a score or the start of a comment, and only the
// keys after it tell which. So it saves nothing, and the form as it was before is kept.
const NUMBER = /^\d*[.,]?\d*$/;
// As in "2 signs", "2nd", "2D" or "1e-3". No sentence begins with one of these endings.
const NUMBER_GOES_ON = /^([\s.,:;)%/^*×<>–-]|(st|nd|rd|th|[Dd])[^\p{L}'’]|e[+-]?\d)/u;
let number = null;

function typeNumber(text) {
  number = { text, before: number?.before ?? readForm() };
  fillForm(number.before);
  const isItems = items().length > 0 && /^\d+$/.test(text);
  if (text) find("[name=score]").value = isItems ? "" : text;
  for (const digit of isItems ? text : "") {
    const item = items()[digit - 1];
    if (digit === "0") toggleAll();
    else if (item) item.checked = !item.checked;
  }
  if (!text) number = null;
  keepDraft();
}

function moveNumberIntoComment() {
  const { text, before } = number;
  const comment = find("#comment").value;
  const added = comment.startsWith(before.comment) ? comment.slice(before.comment.length) : "";
  if (!added) number = null;
  else if (NUMBER_GOES_ON.test(added) || /[.,]$/.test(text)) {
    fillForm({ ...before, comment: before.comment + text + added });
    number = null;
  }
}

function showScore() {
  if (!find("#running")) return;
  const points = Number(find("#mark").dataset.points);
  const lost = items().reduce((sum, item) => sum + item.checked * item.dataset.points, 0);
  const byItems = items().length > 0 ? Number(Math.max(points - lost, 0).toFixed(4)) : "–";
  find("#running").textContent = `${find("[name=score]").value.trim() || byItems} / ${points}`;
}

function setUp() {
  number = null;
  if (find("#mark[data-refused]")) keepDraft(); // the server has sent back what was entered
  else if (find("#mark")) restoreDraft();
  showScore();
  showUndo();
}

async function load(address, options, onSaved) {
  if (document.body.inert) return;
  document.body.inert = true; // whatever was typed now would be lost with the page
  isIgnoring = false;
  try {
    const response = await fetch(address, options);
    const text = await response.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    if (!response.headers.get("Content-Type").includes("html")) throw new Error(text);
    if (!page.querySelector("#problem")) throw new Error("Log in again in another tab.");
    if (response.ok) onSaved?.();
    if (response.ok && response.url !== location.href) history.pushState(null, "", response.url);
    document.title = page.title;
    document.body.replaceWith(page.body);
    readyAt = performance.now() + GLANCE_MS;
    if (isIgnoring) ignore();
    setUp();
    find("main").focus();
    scrollTo(0, 0);
  } catch (error) {
    const cause = error instanceof TypeError ? "Is `course review` still running?" : error.message;
    find("#problem").textContent = `That did not go through. What you typed is still here. ${cause}`;
    find("#problem").hidden = false;
    scrollTo(0, 0);
  } finally {
    document.body.inert = false;
  }
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const isMark = form.matches("#mark");
  if (isMark && isEarly()) return ignore();
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  load(form.getAttribute("action"), { method: "POST", body }, () => {
    if (!isMark) return;
    localStorage.removeItem(draftName());
    addToTrail();
  });
});

addEventListener("input", (event) => {
  if (event.target.name === "missed") find("[name=score]").value = ""; // the score follows again
  if (!event.target.matches("#comment")) number = null;
  if (number) moveNumberIntoComment();
  if (event.target.closest("#mark")) keepDraft();
  if (event.target.matches("#comment, [name=score]")) readyAt = 0; // typing here is deliberate
});

addEventListener("click", (event) => {
  number = null;
  const control = event.target.closest("button, a, summary");
  const data = control?.dataset ?? {};
  const { comment, names, key } = data;
  const box = find("#comment");
  if (comment && !box.value.includes(comment)) box.value = `${box.value}\n\n${comment}`.trim();
  if ("missAll" in data) {
    toggleAll();
    find("[name=score]").value = "";
  }
  if (comment || "missAll" in data) keepDraft();
  if ("putBack" in data) putBack(JSON.parse(data.putBack));
  if ("restoreDraft" in data) putInForm(storedDraft() ?? {});
  if ("discard" in data) {
    localStorage.removeItem(draftName());
    find("#stale-draft").hidden = true;
  }
  if (control?.matches("#mark [type=button]")) find("main").focus({ preventScroll: true });
  if (names) {
    document.cookie = `review-names=${names}; path=/; SameSite=Strict`;
    location.reload();
  }
  if (key && control.matches("a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    load(control.href);
  }
});

function press(control) {
  control.click();
  if (control.matches("#title")) control.focus();
  if (control.matches("summary")) control.parentNode.querySelector("[required]")?.focus();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape" || key === "Tab") number = null;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    if (key === "Escape") find("main").focus({ preventScroll: true });
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form.requestSubmit();
    return;
  }
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
    return find("[data-key=Enter]")?.click();
  }
  if (event.ctrlKey || event.metaKey) return;
  const isFocused = target.matches(key === "Enter" ? "a, button, summary" : "button, summary, input");
  if ((key === "Enter" || (key === " " && !number)) && isFocused) return;
  // A letter alone always writes. With Alt it is a shortcut, though a Mac then gives another sign.
  const isLetter = /^[a-z]$/.test(key);
  const withAlt = isLetter ? key : event.code.match(/^Key(.)$/)?.[1].toLowerCase();
  const shortcut = event.altKey ? withAlt : isLetter ? undefined : key;
  const control = shortcut && find(`[data-key~="${CSS.escape(shortcut)}"]:not([hidden])`);
  const digits = number && key === "Backspace" ? number.text.slice(0, -1) : (number?.text ?? "") + key;
  const isNumber = !event.altKey && NUMBER.test(digits) && find("#mark");
  const isText = /^\S$/u.test(key) || (key === " " && number);
  const beginsComment = !control && !event.altKey && isText && find("#comment");
  if (!(control || isNumber || beginsComment)) return;
  if (event.repeat || document.body.inert) {
    event.preventDefault();
    return event.repeat || control?.matches("a") ? undefined : ignore();
  }
  if (isNumber) {
    event.preventDefault();
    return typeNumber(digits);
  }
  if (beginsComment) {
    beginsComment.focus(); // the browser then types the key into it
    return beginsComment.setSelectionRange(beginsComment.value.length, beginsComment.value.length);
  }
  event.preventDefault();
  press(control);
});

addEventListener("popstate", () => location.reload());
setUp();

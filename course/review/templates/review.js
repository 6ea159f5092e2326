// Keys, and saving without leaving the page, so that a failed save keeps what was typed.
"use strict";

const find = (selector) => document.querySelector(selector);
const items = () => [...document.querySelectorAll("[name=missed]")];

// Nothing is saved until a new answer has been on screen for a moment. If a digit brought
// it up, the TA may be typing a comment without knowing it, so keys count only after a pause.
const GLANCE_MS = 400;
const TYPING_MS = 800;
const PAUSE_MS = 1500;
let shownAt = -Infinity;
let readyAt = 0;
let mayBeTyping = false;
let isIgnoring = false;

const isEarly = () => document.body.inert || performance.now() < readyAt;

function ignore() {
  isIgnoring = true;
  if (mayBeTyping) readyAt = performance.now() + PAUSE_MS;
  find("#too-soon")?.removeAttribute("hidden");
}

// The answers saved in this tab, oldest first.
const trail = () => JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");

function addToTrail() {
  const { answer, address } = find("#answer").dataset;
  const steps = [...trail().filter((step) => step.answer !== answer), { answer, address }];
  sessionStorage.setItem(location.pathname, JSON.stringify(steps));
}

// What is entered but not saved is kept under a digest of the answer, so no other can get it.
const draftName = () => `draft ${find("#mark").dataset.draft}`;

function keepDraft() {
  const missed = Object.fromEntries(items().map((item) => [item.value, item.checked]));
  const draft = { missed, comment: find("#comment")?.value, score: find("[name=score]").value };
  draft.version = find("#mark").dataset.version;
  localStorage.setItem(draftName(), JSON.stringify(draft));
  showScore();
}

function restoreDraft() {
  const draft = JSON.parse(localStorage.getItem(draftName()));
  if (!draft) return;
  for (const item of items()) item.checked = draft.missed[item.value] ?? item.checked;
  if (find("#comment")) find("#comment").value = draft.comment;
  find("[name=score]").value = draft.score;
  find("#draft").hidden = false;
  find("#draft b").hidden = draft.version === find("#mark").dataset.version;
}

function showScore() {
  if (!find("#running")) return;
  const points = Number(find("#mark").dataset.points);
  const lost = items().reduce((sum, item) => sum + item.checked * item.dataset.points, 0);
  const score = find("[name=score]").value.trim() || Number(Math.max(points - lost, 0).toFixed(4));
  find("#running").textContent = `${score} / ${points}`;
}

function setUp() {
  if (find("#mark[data-refused]")) keepDraft(); // the server has sent back what was entered
  else if (find("#mark")) restoreDraft();
  showScore();
  const steps = trail();
  const here = steps.findIndex((step) => step.answer === find("#answer")?.dataset.answer);
  const before = steps[(here < 0 ? steps.length : here) - 1];
  if (before && find("#undo")) Object.assign(find("#undo"), { href: before.address, hidden: false });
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
    shownAt = performance.now();
    readyAt = shownAt + (mayBeTyping ? TYPING_MS : GLANCE_MS);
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
  if (event.target.closest("#mark")) keepDraft();
  if (event.target.matches("#comment, [name=score]")) readyAt = 0; // typing here is deliberate
});

addEventListener("pointerdown", () => {
  mayBeTyping = false;
  readyAt = Math.min(readyAt, shownAt + GLANCE_MS);
});

addEventListener("click", (event) => {
  const control = event.target.closest("button, a, summary");
  const { comment, names, missAll, key } = control?.dataset ?? {};
  const box = find("#comment");
  if (comment && !box.value.includes(comment)) box.value = `${box.value}\n\n${comment}`.trim();
  if (missAll !== undefined) {
    const all = items().every((item) => item.checked);
    for (const item of items()) item.checked = !all;
    find("[name=score]").value = "";
  }
  if (comment || missAll !== undefined) {
    keepDraft();
    find("main").focus({ preventScroll: true });
  }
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
  if (control.matches("summary")) control.parentNode.querySelector("[required]").focus();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    mayBeTyping = false;
    if (key === "Escape") find("main").focus({ preventScroll: true });
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form.requestSubmit();
    return;
  }
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
    return find("[data-key=Enter]")?.click();
  }
  if (event.ctrlKey || event.metaKey) return;
  const isFocused = target.matches(key === "Enter" ? "a, button, summary" : "button, summary, input");
  if ((key === "Enter" || key === " ") && isFocused) return;
  // A letter alone always writes. With Alt it is a shortcut, though a Mac then gives another sign.
  const isLetter = /^[a-z]$/.test(key);
  const withAlt = isLetter ? key : event.code.match(/^Key(.)$/)?.[1].toLowerCase();
  const shortcut = event.altKey ? withAlt : isLetter ? undefined : key;
  const control = shortcut && find(`[data-key~="${CSS.escape(shortcut)}"]:not([hidden])`);
  const beginsComment = !control && !event.altKey && /^\S$/u.test(key) && find("#comment");
  if (!(control || beginsComment || (key === " " && mayBeTyping && isEarly()))) return;
  const onlyMoves = control?.matches("a") && !isIgnoring;
  if (event.repeat || (isEarly() && !onlyMoves && (mayBeTyping || document.body.inert))) {
    event.preventDefault();
    return event.repeat ? undefined : ignore();
  }
  if (beginsComment) {
    beginsComment.focus(); // the browser then types the key into it
    return beginsComment.setSelectionRange(beginsComment.value.length, beginsComment.value.length);
  }
  event.preventDefault();
  if (!control.matches("input")) mayBeTyping = /^\d$/.test(key);
  press(control);
});

addEventListener("popstate", () => location.reload());
setUp();

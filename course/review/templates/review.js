// This script runs on every page of `course review`. It lets a marker work by keyboard, keeps what
// they have entered until it is saved, and posts forms in the background, so that a save which
// fails loses nothing. The form that most of it is about is in mark_form.html.
"use strict";

function find(selector) {
  return document.querySelector(selector);
}

// ---- Reading and filling the form for a mark ----

// Returns the rubric's checkboxes. One is ticked if the answer missed its item.
function itemBoxes() {
  return [...document.querySelectorAll("[name=missed]")];
}

function scoreField() {
  return find("[name=score]");
}

// Returns what is in the form. `missed` says for each item's id whether it is ticked.
function readForm() {
  const missed = {};
  for (const box of itemBoxes()) missed[box.value] = box.checked;
  return { missed, comment: find("#comment")?.value, score: scoreField().value };
}

// Puts values like those of readForm() in the form. Whatever is not given stays as it is.
function fillForm({ missed, comment, score }) {
  for (const box of itemBoxes()) box.checked = missed?.[box.value] ?? box.checked;
  const commentBox = find("#comment");
  if (commentBox) commentBox.value = comment ?? commentBox.value;
  scoreField().value = score ?? scoreField().value;
}

// Ticks every item, or clears them all if every one is ticked already.
function toggleAllItems() {
  const areAllTicked = itemBoxes().every((box) => box.checked);
  for (const box of itemBoxes()) box.checked = !areAllTicked;
}

// Returns the score that follows from the ticked items, or a dash if there is no rubric.
function scoreFromItems(points) {
  if (itemBoxes().length === 0) return "–";
  let pointsLost = 0;
  for (const box of itemBoxes()) {
    if (box.checked) pointsLost += Number(box.dataset.points);
  }
  const score = Math.max(points - pointsLost, 0);
  return Number(score.toFixed(4));
}

// Shows the score that saving would give. A score that is typed in overrules the items.
function showRunningScore() {
  const output = find("#running");
  if (!output) return;
  const points = Number(find("#mark").dataset.points);
  const score = scoreField().value.trim() || scoreFromItems(points);
  output.textContent = `${score} / ${points}`;
}

// ---- Drafts: what has been entered and not saved is kept in localStorage ----

// Returns the key of this answer's draft. It holds a digest of the answer, so no other can get it.
function draftKey() {
  return `draft ${find("#mark").dataset.draft}`;
}

function storedDraft() {
  return JSON.parse(localStorage.getItem(draftKey()));
}

// Returns the server's digest of the mark and comment that the answer had when the form opened.
function digestOfMarkShown() {
  return find("[name=mark_shown]").value;
}

// Stores the form's content as the draft, and brings the page in step with it.
function storeDraft() {
  const draft = { ...readForm(), markShown: digestOfMarkShown() };
  localStorage.setItem(draftKey(), JSON.stringify(draft));
  find("#stale-draft").hidden = true;
  showRunningScore();
}

function discardDraft() {
  localStorage.removeItem(draftKey());
  find("#stale-draft").hidden = true;
}

// Fills the form, and says that what it now shows is not saved.
function fillFormAsDraft(values) {
  fillForm(values);
  storeDraft();
  find("#draft").hidden = false;
}

// Puts the stored draft in the form. One from before the answer's present mark is only offered,
// so that Enter cannot save it over that mark.
function restoreDraft() {
  const draft = storedDraft();
  if (!draft) return;
  if (draft.markShown === digestOfMarkShown()) {
    fillFormAsDraft(draft);
  } else {
    find("#stale-draft").hidden = false;
  }
}

// Puts an earlier mark or comment in the form. Here `missed` is a list of the items' ids.
function putBackReplacedMark({ missed, comment, score }) {
  const values = { comment, score };
  if (missed) {
    values.missed = {};
    for (const box of itemBoxes()) values.missed[box.value] = missed.includes(box.value);
  }
  fillFormAsDraft(values);
}

// ---- Undo: a link back to the answers that were saved in this tab ----

// Returns the id and address of each answer to this question that was saved, the oldest first.
function savedAnswers() {
  return JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
}

// Puts the answer on the page at the end of savedAnswers().
function noteAnswerSaved() {
  const { answer, address } = find("#answer").dataset;
  const saved = savedAnswers().filter((entry) => entry.answer !== answer);
  saved.push({ answer, address });
  sessionStorage.setItem(location.pathname, JSON.stringify(saved));
}

// Points the undo link at the answer that was saved last. On a page that was itself reached by
// that link, it points at the answer that was saved before this one.
function showUndoLink() {
  const query = new URLSearchParams(location.search);
  let saved = savedAnswers();
  const position = saved.findIndex((entry) => entry.answer === query.get("answer"));
  if (query.has("undo") && position >= 0) saved = saved.slice(0, position);

  const answerShown = find("#answer")?.dataset.answer;
  const target = saved.findLast((entry) => entry.answer !== answerShown);
  const link = find("#undo");
  if (!target || !link) return;
  link.href = `${target.address}&undo=1`;
  link.hidden = false;
}

// ---- Digits that are typed outside the form's fields ----
// They may mean rubric items, a score or the start of a comment, and only the keys after them tell
// which. So they save nothing, and the form as it was before them is remembered.

const PARTIAL_NUMBER = /^\d*[.,]?\d*$/;
// This matches what follows the number in "2 signs", "2nd", "2D" or "1e-3". No sentence begins so.
const TEXT_THAT_CONTINUES_A_NUMBER = /^([\s.,:;)%/^*×<>–-]|(st|nd|rd|th|[Dd])[^\p{L}'’]|e[+-]?\d)/u;

// While a number is being typed, this has its `text` and the `formBefore` it. Otherwise it is null.
let typedNumber = null;

// Ticks or clears the item that has this number in the rubric. The digit 0 stands for all of them.
function toggleItem(digit) {
  if (digit === "0") {
    toggleAllItems();
    return;
  }
  const box = itemBoxes()[Number(digit) - 1];
  if (box) box.checked = !box.checked;
}

// Shows the effect of the number typed so far. With a rubric, plain digits are items' numbers.
// Any other number is a score.
function applyTypedNumber(text) {
  const formBefore = typedNumber?.formBefore ?? readForm();
  fillForm(formBefore);
  typedNumber = text ? { text, formBefore } : null;

  const meansItems = itemBoxes().length > 0 && /^\d+$/.test(text);
  if (meansItems) {
    scoreField().value = "";
    for (const digit of text) toggleItem(digit);
  } else if (text) {
    scoreField().value = text;
  }
  storeDraft();
}

// Undoes the typed number and makes it part of the comment, if the text after it continues it.
function moveNumberIntoCommentIfItBelongs() {
  const { text, formBefore } = typedNumber;
  const comment = find("#comment").value;
  let addedText = "";
  if (comment.startsWith(formBefore.comment)) addedText = comment.slice(formBefore.comment.length);
  if (!addedText) {
    typedNumber = null;
    return;
  }
  const endsInPunctuation = /[.,]$/.test(text);
  if (endsInPunctuation || TEXT_THAT_CONTINUES_A_NUMBER.test(addedText)) {
    fillForm({ ...formBefore, comment: formBefore.comment + text + addedText });
    typedNumber = null;
  }
}

// ---- Loading pages and posting forms in the background ----

// No mark is saved until a new answer has been on screen for this long.
const SHORTEST_READING_MS = 400;
let earliestSaveTime = 0;
let wereKeysIgnored = false;

// Returns whether a page is on its way. The old page is inert meanwhile, and takes no input.
function isLoading() {
  return document.body.inert;
}

function isTooSoonToSave() {
  return isLoading() || performance.now() < earliestSaveTime;
}

// Tells the marker that a key had no effect, and remembers to say so on a page that is loading.
function reportIgnoredKey() {
  wereKeysIgnored = true;
  find("#too-soon")?.removeAttribute("hidden");
}

// Prepares a page that has just been loaded.
function setUpPage() {
  typedNumber = null;
  if (find("#mark[data-refused]")) {
    storeDraft(); // the server has sent back what was entered
  } else if (find("#mark")) {
    restoreDraft();
  }
  showRunningScore();
  showUndoLink();
}

// Returns the server's reply as a document. Throws an Error if it is not one of our pages.
async function parseReviewPage(response) {
  const text = await response.text();
  if (!response.headers.get("Content-Type").includes("html")) throw new Error(text);
  const page = new DOMParser().parseFromString(text, "text/html");
  // Each of our pages has this element, and Jupyter's login page does not.
  if (!page.querySelector("#problem")) throw new Error("Log in again in another tab.");
  return page;
}

// Shows a page that has been fetched, in place of the present one.
function showPage(page) {
  document.title = page.title;
  document.body.replaceWith(page.body);
  earliestSaveTime = performance.now() + SHORTEST_READING_MS;
  if (wereKeysIgnored) reportIgnoredKey();
  setUpPage();
  find("main").focus();
  scrollTo(0, 0);
}

// Says at the top of the present page why a request failed.
function showRequestError(error) {
  // fetch() throws a TypeError if it cannot reach the server.
  const cause = error instanceof TypeError ? "Is `course review` still running?" : error.message;
  const box = find("#problem");
  box.textContent = `That did not go through. What you typed is still here. ${cause}`;
  box.hidden = false;
  scrollTo(0, 0);
}

// Fetches a page and shows it. If the server accepted the request, `onAccepted` is called first,
// while the old page is still there.
async function loadPage(address, fetchOptions, onAccepted) {
  if (isLoading()) return;
  document.body.inert = true; // whatever was typed now would be lost with the page
  wereKeysIgnored = false;
  try {
    const response = await fetch(address, fetchOptions);
    const page = await parseReviewPage(response);
    if (response.ok) {
      onAccepted?.();
      if (response.url !== location.href) history.pushState(null, "", response.url);
    }
    showPage(page);
  } catch (error) {
    showRequestError(error);
  } finally {
    document.body.inert = false;
  }
}

// ---- Forms and clicks ----

function onMarkSaved() {
  localStorage.removeItem(draftKey());
  noteAnswerSaved();
}

// Posts a form in the background, after asking any question that its button has in data-confirm.
function onSubmit(event) {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const isMarkForm = form.matches("#mark");
  if (isMarkForm && isTooSoonToSave()) {
    reportIgnoredKey();
    return;
  }
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return;

  // form.action would give a button that is named "action", where the form has one.
  const address = form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, event.submitter));
  loadPage(address, { method: "POST", body }, isMarkForm ? onMarkSaved : undefined);
}

// Follows up an edit to any field.
function onInput(event) {
  const field = event.target;
  if (field.name === "missed") scoreField().value = ""; // the score follows the items again
  if (!field.matches("#comment")) typedNumber = null;
  if (typedNumber) moveNumberIntoCommentIfItBelongs();
  if (field.closest("#mark")) storeDraft();
  if (field.matches("#comment, [name=score]")) earliestSaveTime = 0; // typing here is deliberate
}

// Adds a paragraph to the comment, unless it is there already.
function addToComment(paragraph) {
  const box = find("#comment");
  if (!box.value.includes(paragraph)) box.value = `${box.value}\n\n${paragraph}`.trim();
  storeDraft();
}

function onMissedAllClicked() {
  toggleAllItems();
  scoreField().value = "";
  storeDraft();
}

// Tells the server whether students' names are to be "shown" or "hidden", and reloads the page.
function setNameVisibility(visibility) {
  document.cookie = `review-names=${visibility}; path=/; SameSite=Strict`;
  location.reload();
}

// Does what the data attributes of the clicked button or link ask for.
function onClick(event) {
  typedNumber = null;
  const control = event.target.closest("button, a, summary");
  if (!control) return;
  const data = control.dataset;
  if (data.comment) addToComment(data.comment);
  if ("missAll" in data) onMissedAllClicked();
  if ("putBack" in data) putBackReplacedMark(JSON.parse(data.putBack));
  if ("restoreDraft" in data) fillFormAsDraft(storedDraft() ?? {});
  if ("discard" in data) discardDraft();
  if (data.names) setNameVisibility(data.names);

  // The focus leaves the button, so that Enter saves the mark and does not press it again.
  if (control.matches("#mark [type=button]")) find("main").focus({ preventScroll: true });

  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (data.key && control.matches("a") && !opensElsewhere) {
    event.preventDefault();
    loadPage(control.href);
  }
}

// ---- The keyboard ----

function isCtrlEnter(event) {
  return event.key === "Enter" && (event.ctrlKey || event.metaKey);
}

// Returns whether the browser uses this key to press the control that has the focus.
function pressesFocusedControl({ key, target }) {
  if (key === "Enter") return target.matches("a, button, summary");
  if (key === " " && !typedNumber) return target.matches("button, summary, input");
  return false;
}

// Returns the name that this key has in data-key attributes, or nothing if it is no shortcut.
// A letter is a shortcut only with Alt, because by itself it begins a comment.
function shortcutName(event) {
  const isLetter = /^[a-z]$/.test(event.key);
  if (!event.altKey) return isLetter ? undefined : event.key;
  if (isLetter) return event.key;
  // With Alt, a Mac gives another character, so the key's place on the keyboard has to tell.
  return event.code.match(/^Key(.)$/)?.[1].toLowerCase();
}

// Returns the control for which this key is a shortcut, or null.
function controlForKey(event) {
  const name = shortcutName(event);
  if (!name) return null;
  return find(`[data-key~="${CSS.escape(name)}"]:not([hidden])`);
}

// Returns the typed number as it is after this key, or null if the key is no part of a number.
function numberAfterKey({ key, altKey }) {
  if (altKey || !find("#mark")) return null;
  const textSoFar = typedNumber?.text ?? "";
  if (typedNumber && key === "Backspace") return textSoFar.slice(0, -1);
  const text = textSoFar + key;
  return PARTIAL_NUMBER.test(text) ? text : null;
}

// Returns whether this key writes a character with which the comment can begin or go on.
function writesInComment({ key, altKey }) {
  if (altKey || !find("#comment")) return false;
  if (key === " ") return typedNumber !== null;
  return /^\S$/u.test(key);
}

// Moves the cursor to the end of the comment, where the browser then types the pressed key.
function focusComment() {
  const box = find("#comment");
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

// Clicks a control, and moves the focus to any field that it leads to.
function pressControl(control) {
  control.click();
  if (control.matches("#title")) control.focus();
  if (control.matches("summary")) control.parentNode.querySelector("[required]")?.focus();
}

// Treats a key that is pressed outside the text fields as part of a number, as a shortcut, or as
// the start of a comment.
function onKeyOutsideFields(event) {
  const number = numberAfterKey(event);
  const control = controlForKey(event);
  if (number === null && !control && !writesInComment(event)) return;

  if (event.repeat) {
    event.preventDefault(); // a key that is held down must not mark one answer after another
  } else if (isLoading()) {
    event.preventDefault();
    if (!control?.matches("a")) reportIgnoredKey(); // nothing is lost with a key for a link
  } else if (number !== null) {
    event.preventDefault();
    applyTypedNumber(number);
  } else if (control) {
    event.preventDefault();
    pressControl(control);
  } else {
    focusComment();
  }
}

// Handles every key. In a text field, only Escape and Ctrl+Enter have a meaning of ours.
function onKeyDown(event) {
  const { key, target } = event;
  if (key === "Escape" || key === "Tab") typedNumber = null;

  if (target.matches("textarea, input:not([type=checkbox])")) {
    if (key === "Escape") find("main").focus({ preventScroll: true });
    if (isCtrlEnter(event)) target.form.requestSubmit();
    return;
  }
  if (isCtrlEnter(event) && !event.repeat) {
    find("[data-key=Enter]")?.click();
    return;
  }
  if (event.ctrlKey || event.metaKey || pressesFocusedControl(event)) return;
  onKeyOutsideFields(event);
}

// These listen on the window, because the page's body is replaced after each save.
addEventListener("submit", onSubmit);
addEventListener("input", onInput);
addEventListener("click", onClick);
addEventListener("keydown", onKeyDown);
addEventListener("popstate", () => location.reload());
setUpPage();

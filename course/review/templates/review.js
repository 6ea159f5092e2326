// Keys, and saving without leaving the page, so that a failed save keeps what was typed.
"use strict";

const find = (selector) => document.querySelector(selector);

function hasUnsavedComment() {
  const box = find("#comment");
  return box && (box.value !== box.defaultValue || (box.value && "unsaved" in box.dataset));
}

async function load(address, options) {
  if (document.body.inert) return;
  document.body.inert = true; // whatever was typed now would be lost with the page
  try {
    const response = await fetch(address, options);
    const text = await response.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    if (!response.headers.get("Content-Type").includes("html")) throw new Error(text);
    if (!page.querySelector("#problem")) throw new Error("Log in again in another tab.");
    document.title = page.title;
    document.body.replaceWith(page.body);
    if (response.ok) history.pushState(null, "", response.url);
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
  const body = new URLSearchParams(new FormData(form, event.submitter));
  load(form.getAttribute("action"), { method: "POST", body });
});

addEventListener("click", (event) => {
  const { comment, names, discard } = event.target.closest("button, a")?.dataset ?? {};
  const box = find("#comment");
  if (comment && !box.value.includes(comment)) box.value = `${box.value}\n\n${comment}`.trim();
  if (discard !== undefined) box?.remove();
  if (names) {
    document.cookie = `review-names=${names}; path=/; SameSite=Strict`;
    const address = new URL(location);
    if (find("#answer")) address.searchParams.set("answer", find("#answer").dataset.answer);
    address.hash = "";
    location.replace(address);
  }
});

addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") find("main").focus({ preventScroll: true });
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
    return;
  }
  if (document.body.inert) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = /^\w$/.test(event.key) && find(`[data-key~="${event.key.toLowerCase()}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("textarea")) control.focus();
  else control.click();
});

addEventListener("popstate", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (hasUnsavedComment()) event.preventDefault();
});

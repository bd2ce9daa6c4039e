// Keeps a judge's typing on the phone until the server confirms it, and resends through bad Wi-Fi.
// The server ignores a repeat, so sending again is always safe. Without this script the forms post as usual.
"use strict";

const drafts = {
  prefix: () => document.querySelector("[data-drafts]").dataset.drafts,
  // Storage may be full or forbidden. The form then still holds what was typed.
  use(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  },
  key: (form) => drafts.prefix() + form.getAttribute("action"),
  load: (key) => drafts.use((storage) => JSON.parse(storage.getItem(key))),
  drop: (form) => drafts.use((storage) => storage.removeItem(drafts.key(form))),
  keep(form, sent) {
    const values = [...new FormData(form)].filter(([name]) => /^(note|mark|choice)/.test(name));
    const { entry, saved } = form.dataset;
    const draft = { values, sent, saved, entry, rubric: form.elements.rubric.value, url: form.getAttribute("action") };
    drafts.use((storage) => storage.setItem(drafts.key(form), JSON.stringify(draft)));
  },
};

function restore() {
  const form = document.getElementById("score");
  const own = form && drafts.key(form);
  for (const key of drafts.use(Object.keys) ?? []) {
    const draft = key.startsWith(drafts.prefix()) && drafts.load(key);
    if (key === own && (draft.saved ?? "") !== form.dataset.saved) {
      drafts.drop(form); // The server has a later answer than the one that this was typed over.
    } else if (key === own) {
      const fits = draft.rubric === form.elements.rubric.value; // or the marks were for other criteria
      for (const [name, value] of draft.values) if (fits || name === "note") form.elements[name].value = value;
      if (draft.sent) say("What you see here was not confirmed as saved. Send it again.", "warning");
    } else if (draft?.sent) {
      remind(key, draft);
    }
  }
}

function remind(key, draft) {
  const { noun } = document.querySelector("[data-drafts]").dataset;
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = create("p", { className: "notice warning", textContent: `Your ${noun} for ${draft.entry} was not confirmed as saved. ` });
  const dismiss = create("button", { className: "quiet", textContent: "Dismiss" });
  dismiss.onclick = () => (drafts.use((storage) => storage.removeItem(key)), notice.remove());
  notice.append(create("a", { href: draft.url, textContent: "Check it" }), dismiss);
  document.querySelector("[data-drafts]").after(notice);
}

function say(text, kind) {
  document.querySelector("main > .notice.success")?.remove(); // It spoke of the answer before this one.
  Object.assign(document.getElementById("problem"), { textContent: text, className: `notice ${kind}`, hidden: false });
}

// Resolves once reva itself has answered: not a proxy's error, nor a Wi-Fi login page. Null if no longer wanted.
async function deliver(url, body, isWanted) {
  for (let attempt = 1; isWanted(); attempt++) {
    try {
      const response = await fetchWithin(10, url, { method: "POST", headers: { "Reva-Next": "1" }, body: body() });
      const page = await pageOf(response);
      if (response.status < 500 && page.querySelector("body[data-max-upload]")) return isWanted() ? { response, page } : null;
    } catch {
      // No answer: say so and try again.
    }
    if (isWanted()) say("Not saved yet: no connection. Keep this page open; it keeps trying.", "warning");
    await new Promise((resolve) => setTimeout(resolve, Math.min(attempt, 5) * 1000));
  }
  return null;
}

let sending = null; // the latest sending, which names its form

function setSending(form) {
  sending = form && { form };
  for (const button of document.querySelectorAll(".send button, .skips button")) button.disabled = Boolean(form);
  return sending;
}

async function send(form, submitter) {
  const score = document.getElementById("score");
  const own = setSending(form);
  let sent;
  const body = () => {
    if (form === score) drafts.keep(form, true);
    sent = new URLSearchParams(new FormData(form));
    if (submitter?.name) sent.set(submitter.name, submitter.value);
    return sent;
  };
  let answer;
  do answer = await deliver(form.action, body, () => sending === own);
  while (answer?.response.ok && form === score && `${sent}` !== `${new URLSearchParams(new FormData(form))}`);
  if (!answer) return;
  setSending(null);
  if (!answer.response.ok) return say(answer.page.getElementById("problem")?.textContent || "That was not saved.", "error");
  if (form === score || submitter.value === "conflict") drafts.drop(score);
  turnTo(answer.page);
}

// The answer is the next page already; fetching it again could fail.
function turnTo(page) {
  const main = page.querySelector("main");
  main.classList.add("settling"); // The second tap of a double tap must not land on the next task.
  setTimeout(() => main.classList.remove("settling"), 500);
  document.querySelector("main").replaceWith(main);
  document.title = page.title;
  history.replaceState(null, "", document.querySelector("[data-home]").dataset.home);
  scrollTo(0, 0);
  document.querySelector("h1").focus({ preventScroll: true });
  restore();
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.id !== "score") return;
  if (sending && sending.form !== form) {
    // She has begun to judge after all, while her skip waited for the network.
    setSending(null);
    document.getElementById("problem").hidden = true;
  }
  form.elements.stamp.value = Math.random(); // or going back to an earlier mark would pass for a resend of it
  const wasSent = drafts.load(drafts.key(form))?.sent ?? false;
  if (wasSent || !form.dataset.saved) drafts.keep(form, wasSent); // A correction that she leaves is abandoned.
});
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[data-send]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

// A place has one holder, so a tap takes it from the entry that had it. Arrow keys pass over places, and take none.
document.addEventListener("click", ({ target, detail }) => {
  if (!detail || !target.matches(".place input")) return;
  for (const other of document.querySelectorAll(`.place [value="${target.value}"]:checked`)) other.checked = other === target;
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea, [type=number]")) return;
  const keyed = (input) => (input.dataset.key ?? input.value) === event.key;
  const group = event.target.closest(".scale") ?? document.querySelector(".scale");
  const chosen = [...(group?.querySelectorAll("input") ?? [])].find(keyed);
  chosen?.focus();
  chosen?.click();
});
restore();

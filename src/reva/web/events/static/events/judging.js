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
    const values = [...new FormData(form)].filter(([name]) => /^(note|mark)/.test(name));
    const draft = { values, sent, rubric: form.elements.rubric.value, entry: form.dataset.entry, url: form.getAttribute("action") };
    drafts.use((storage) => storage.setItem(drafts.key(form), JSON.stringify(draft)));
  },
};

function restore() {
  const form = document.getElementById("score");
  const own = form && drafts.key(form);
  for (const key of drafts.use(Object.keys) ?? []) {
    const draft = key.startsWith(drafts.prefix()) && drafts.load(key);
    if (key === own) {
      const fits = draft.rubric === form.elements.rubric.value; // or the marks were for other criteria
      for (const [name, value] of draft.values) if (fits || name === "note") form.elements[name].value = value;
      if (draft.sent) say("This score was not confirmed as saved. Send it again.", "warning");
    } else if (draft?.sent) {
      remind(key, draft);
    }
  }
}

function remind(key, draft) {
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = create("p", { className: "notice warning", textContent: `Your score for ${draft.entry} was not confirmed. ` });
  const dismiss = create("button", { className: "quiet", textContent: "Dismiss" });
  dismiss.onclick = () => (drafts.use((storage) => storage.removeItem(key)), notice.remove());
  notice.append(create("a", { href: draft.url, textContent: "Check it" }), dismiss);
  document.querySelector("[data-drafts]").after(notice);
}

function say(text, kind) {
  Object.assign(document.getElementById("problem"), { textContent: text, className: `notice ${kind}`, hidden: false });
}

// Resolves once reva itself has answered: not a proxy's error, nor a Wi-Fi login page.
async function deliver(url, body) {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetchWithin(10, url, { method: "POST", headers: { "Reva-Next": "1" }, body: body() });
      const page = await pageOf(response);
      if (response.status < 500 && page.querySelector("body[data-max-upload]")) return { response, page };
    } catch {
      // No answer: say so and try again.
    }
    say("Not saved yet: no connection. Keep this page open; it keeps trying.", "warning");
    await new Promise((resolve) => setTimeout(resolve, Math.min(attempt, 5) * 1000));
  }
}

async function send(form, submitter) {
  const score = document.getElementById("score");
  const buttons = document.querySelectorAll("[data-send] button");
  let sent;
  const body = () => {
    if (form === score) drafts.keep(form, true);
    sent = new URLSearchParams(new FormData(form));
    if (submitter?.name) sent.set(submitter.name, submitter.value);
    return sent;
  };
  buttons.forEach((button) => (button.disabled = true));
  let answer;
  do answer = await deliver(form.action, body);
  while (answer.response.ok && form === score && `${sent}` !== `${new URLSearchParams(new FormData(form))}`);
  const { response, page } = answer;
  if (!response.ok) {
    say(page.getElementById("problem")?.textContent || "That was not saved.", "error");
    return buttons.forEach((button) => (button.disabled = false));
  }
  if (submitter?.value !== "busy") drafts.drop(score);
  // The answer is the next page already; fetching it again could fail.
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  history.replaceState(null, "", document.querySelector("[data-home]").dataset.home);
  scrollTo(0, 0);
  document.querySelector("h1").focus({ preventScroll: true });
  restore();
  // The second tap of a double tap must not skip the next entry.
  const skips = document.querySelectorAll(".skips button");
  skips.forEach((button) => (button.disabled = true));
  setTimeout(() => skips.forEach((button) => (button.disabled = false)), 600);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.id !== "score") return;
  form.elements.stamp.value = Math.random(); // or going back to an earlier mark would pass for a resend of it
  drafts.keep(form, drafts.load(drafts.key(form))?.sent ?? false);
});
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[data-send]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});
restore();

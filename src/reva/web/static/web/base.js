// Conveniences for every page. Each page works without them, and none needs HTTPS.
"use strict";

// A link carries its secret after "#". Move it into the form, and out of the address bar once it is used.
function readToken() {
  const field = document.getElementById("token-field");
  if (!field || location.hash.length < 20) return;
  field.querySelector("input").value = location.hash.slice(1);
  field.hidden = true;
}
readToken();
addEventListener("hashchange", readToken);

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const at = new Date(time.dateTime);
    const today = at.toDateString() === new Date().toDateString();
    time.textContent = at.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium", timeStyle: "short" });
  }
}
showLocalTimes(document);

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const most = Number(document.body.dataset.maxUpload);
  const files = [...target.form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const tooLarge = files.reduce((size, file) => size + file.size, 0) > most;
  target.setCustomValidity(tooLarge ? `This file is over the limit of ${most / 2 ** 20} MB.` : "");
  if (target.files.length > target.dataset.most) target.setCustomValidity(`Choose up to ${target.dataset.most} files at a time.`);
  target.reportValidity();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (target.matches("input[readonly], textarea[readonly]")) target.select();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if (event.target.querySelector("#token-field")) history.replaceState(null, "", location.pathname);
});

function fetchWithin(seconds, url, options) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), seconds * 1000);
  return fetch(url, { ...options, signal: abort.signal });
}

async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// An element with data-live="SECONDS" follows the server. When the server's page no longer has one, the page reloads.
async function refresh(live) {
  const response = await fetchWithin(20, location.href);
  if (response.status >= 500) throw new Error(response.statusText);
  const fresh = (await pageOf(response)).querySelector("[data-live]");
  if (!fresh) return location.reload();
  showLocalTimes(fresh);
  if (live.querySelector(":focus-visible") || fresh.innerHTML === live.innerHTML) return;
  const offsets = [...live.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  live.replaceChildren(...fresh.childNodes);
  live.querySelectorAll(".scroll").forEach((box, index) => (box.scrollLeft = offsets[index] ?? 0));
}

(async function follow() {
  for (;;) {
    const live = document.querySelector("[data-live]");
    await new Promise((resolve) => setTimeout(resolve, (live?.dataset.live ?? 1) * 1000));
    if (!live?.isConnected || document.hidden) continue;
    document.getElementById("offline").hidden = await refresh(live).then(() => true, () => false);
  }
})();

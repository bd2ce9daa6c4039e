// Ask the server where this link leads, so that the door can name the event before anything is done.
"use strict";

async function look() {
  const form = document.querySelector("form.door");
  if (location.hash.length < 20) return;
  const body = new URLSearchParams(new FormData(form));
  body.set("look", "1");
  const page = await pageOf(await fetchWithin(20, form.action, { method: "POST", body }));
  // Fields and buttons stay the same elements, so that nothing typed or tapped meanwhile is lost.
  for (const part of page.querySelectorAll("[data-door]")) document.getElementById(part.id).replaceChildren(...part.childNodes);
  form.querySelector("button").className = page.querySelector("form.door button").className;
  form.elements.other?.setAttribute("value", page.querySelector("[name=other]").value);
}
look().catch(() => {}); // The door works without it.
addEventListener("hashchange", () => look().catch(() => {}));

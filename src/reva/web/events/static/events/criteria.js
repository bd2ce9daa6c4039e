// Keep an empty row under the last criterion. Without this script, each save adds some.
"use strict";

document.querySelector(".criteria").addEventListener("input", ({ currentTarget: rows }) => {
  const last = rows.lastElementChild;
  if (!last.querySelector("input").value) return;
  const row = last.cloneNode(true);
  const [name, weight] = row.querySelectorAll("input");
  Object.assign(name, { value: "", ariaLabel: `Criterion ${rows.children.length}` });
  Object.assign(weight, { value: "1", ariaLabel: `Weight ${rows.children.length}` });
  rows.append(row);
});

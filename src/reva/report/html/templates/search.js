// An extra: the page is whole without it.
for (const box of document.querySelectorAll(".search")) {
  const section = box.closest("section");
  const rows = [...section.querySelectorAll(".entries > tbody:not(.cut), .grid > tbody > tr:not(.cut)")];
  const folds = [...section.querySelectorAll(".fold, .group")].map((fold) => [fold, fold.open]);
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  let names;
  box.hidden = false;
  box.querySelector("input").addEventListener("input", (event) => {
    const wanted = plain(event.target.value.trim());
    names ??= rows.map((row) => plain([...row.querySelectorAll(".name, .details")].map((cell) => cell.textContent).join(" ")));
    const found = rows.filter((_, at) => names[at].includes(wanted));
    const shown = new Set(wanted ? found.slice(0, 200) : rows);
    for (const row of rows) row.hidden = !shown.has(row);
    for (const cut of section.querySelectorAll(".cut")) cut.hidden = Boolean(wanted);
    const holders = new Set([...shown].flatMap((row) => [row.closest(".fold"), row.closest(".group")]));
    for (const [fold, wasOpen] of folds) {
      fold.hidden = !holders.has(fold);
      fold.open = wanted ? !fold.hidden : wasOpen;
    }
    const clipped = found.length > shown.size ? `, the first ${shown.size} shown` : "";
    box.querySelector("output").textContent = wanted ? `${found.length} found${clipped}` : "";
  });
}

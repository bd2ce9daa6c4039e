// Let a report's frame grow with its page, so that there is one scroll bar.
"use strict";

for (const frame of document.querySelectorAll("iframe.report")) {
  const follow = () => {
    const body = frame.contentDocument?.body;
    if (!body?.childElementCount) return;
    new ResizeObserver(() => requestAnimationFrame(() => (frame.style.height = `${body.offsetHeight + 4}px`))).observe(body);
  };
  frame.addEventListener("load", follow);
  follow();
}

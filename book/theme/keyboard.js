// Gives the keyboard, and screen readers, the parts of mdBook's page that they would miss.

(() => {
  "use strict";

  const toggle = document.getElementById("mdbook-sidebar-toggle");
  if (toggle) {
    toggle.role = "button";
    toggle.tabIndex = 0;
    toggle.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle.click();
    });
  }

  // What scrolls sideways takes the focus, and then the arrow keys scroll it and turn no page.
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  const SCROLLERS = "pre > code, .table-wrapper, .picture";
  // Widths change when the fonts arrive.
  document.fonts.ready.then(() => document.querySelectorAll(SCROLLERS).forEach((element) => sizes.observe(element)));
  document.querySelector("main")?.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key.startsWith("Arrow") && target.scrollWidth > target.clientWidth) event.stopPropagation();
  });
})();

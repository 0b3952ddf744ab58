// Unfolds what hides a hit in the section that a search has led to. Other answers stay folded.

(() => {
  "use strict";

  const heading = document.getElementById(location.hash.slice(1));
  let isInSection = false;
  for (const element of document.querySelectorAll("main :is(h1, h2, h3, mark)")) {
    if (element.tagName !== "MARK") isInSection = element === heading;
    else if (isInSection) element.closest("details:not(.file)")?.setAttribute("open", "");
  }
})();

// Draws the page's diagrams in greys, and swaps each grey for a mix of the theme's ink and paper.
// So a diagram follows a change of theme, or the printer, without being drawn again.

/**
 * @typedef {object} Mermaid
 * @property {(config: object) => void} initialize
 * @property {(id: string, source: string) => Promise<{svg: string}>} render
 */

(() => {
  "use strict";

  /** Below this scale a diagram scrolls, so that its text stays readable. */
  const SMALLEST_SCALE = 0.72;

  const scope = /** @type {{mermaid?: Mermaid}} */ (globalThis);
  const diagrams = [...document.querySelectorAll("pre.mermaid")].map((element) => ({
    element,
    source: element.textContent ?? "",
  }));

  /** @returns {Promise<Mermaid>} */
  async function load() {
    if (!scope.mermaid) {
      const script = document.createElement("script");
      script.src = "mermaid.min.js";
      await new Promise((resolve, reject) => {
        script.addEventListener("load", resolve);
        script.addEventListener("error", () => reject(new Error("mermaid.min.js did not load")));
        document.head.append(script);
      });
    }
    const mermaid = /** @type {Mermaid} */ (scope.mermaid);
    mermaid.initialize(settings());
    return mermaid;
  }

  /** @returns {object} */
  function settings() {
    const { fontFamily } = getComputedStyle(document.documentElement);
    /** @type {(ink: number) => string} */
    const grey = (ink) => `rgb(${Array(3).fill(Math.round(255 * (1 - ink))).join(", ")})`;
    return {
      startOnLoad: false,
      theme: "base",
      fontFamily,
      flowchart: { nodeSpacing: 28, rankSpacing: 36, padding: 10 },
      sequence: { mirrorActors: false, actorMargin: 20, width: 100, height: 40, diagramMarginX: 8 },
      themeVariables: {
        fontFamily,
        background: grey(0),
        textColor: grey(1),
        lineColor: grey(0.75),
        primaryColor: grey(0.06),
        primaryTextColor: grey(1),
        primaryBorderColor: grey(0.55),
        secondaryColor: grey(0.1),
        secondaryTextColor: grey(1),
        tertiaryColor: grey(0.02),
        tertiaryTextColor: grey(1),
        tertiaryBorderColor: grey(0.3),
        edgeLabelBackground: grey(0),
        noteBkgColor: grey(0.1),
        noteTextColor: grey(1),
        noteBorderColor: grey(0.3),
        sequenceNumberColor: grey(0),
      },
    };
  }

  /** @type {(svg: string) => string} */
  function inTheme(svg) {
    /** @type {(level: number) => string} */
    const mix = (level) => `color-mix(in srgb, var(--bg) ${Math.round(level / 2.55)}%, var(--fg))`;
    return svg
      .replace(/rgba?\((\d+), ?\1, ?\1\b[^)]*\)/g, (_, level) => mix(Number(level)))
      .replace(/(?<=[:" ])#([\da-f]{1,2})\1\1\b/gi, (_, level) => mix(parseInt(level.padEnd(2, level), 16)));
  }

  /** @returns {Promise<void>} */
  async function draw() {
    // Labels are measured as they are drawn, so their font has to be there.
    const [mermaid] = await Promise.all([load(), document.fonts.ready]);
    for (const [number, { element, source }] of diagrams.entries()) {
      element.innerHTML = inTheme((await mermaid.render(`diagram-${number}`, source)).svg);
      element.setAttribute("tabindex", "0");
      const svg = /** @type {SVGSVGElement} */ (element.querySelector("svg"));
      svg.style.minWidth = `${svg.viewBox.baseVal.width * SMALLEST_SCALE}px`;
    }
  }

  if (diagrams.length === 0) return;
  const drawn = draw().catch(reportError);
  // The print page prints itself as soon as it has loaded.
  const print = window.print.bind(window);
  window.print = () => void drawn.then(print);
})();

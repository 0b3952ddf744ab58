// Draws the page's diagrams in the colours of the current theme, and again when it changes.

/**
 * @typedef {object} Mermaid
 * @property {(config: object) => void} initialize
 * @property {(id: string, source: string) => Promise<{svg: string}>} render
 */

(() => {
  "use strict";

  /** Below this scale a diagram scrolls, so that its text stays readable. */
  const SMALLEST_SCALE = 0.72;

  const page = document.documentElement;
  const scope = /** @type {{mermaid?: Mermaid}} */ (globalThis);
  const diagrams = [...document.querySelectorAll("pre.mermaid")].map((element) => ({
    element,
    source: element.textContent ?? "",
  }));
  let drawings = 0;
  let drawnIn = "";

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
    mermaid.initialize({ startOnLoad: false });
    return mermaid;
  }

  /**
   * Mermaid's settings, from the page's own colours.
   * @returns {object}
   */
  function settings() {
    const { color: text, backgroundColor: background, fontFamily } = getComputedStyle(page);
    const [ink, paper] = [text, background].map((rgb) => (rgb.match(/\d+/g) ?? []).map(Number));
    /** @type {(share: number) => string} */
    const tint = (share) =>
      `rgb(${paper.map((level, i) => Math.round(level + (ink[i] - level) * share)).join(", ")})`;
    return {
      startOnLoad: false,
      theme: "base",
      fontFamily,
      flowchart: { nodeSpacing: 28, rankSpacing: 36, padding: 10 },
      sequence: { mirrorActors: false, actorMargin: 20, width: 100, height: 40, diagramMarginX: 8 },
      themeVariables: {
        darkMode: paper[0] < ink[0],
        fontFamily,
        background,
        textColor: text,
        lineColor: tint(0.75),
        primaryColor: tint(0.06),
        primaryTextColor: text,
        primaryBorderColor: tint(0.55),
        secondaryColor: tint(0.1),
        secondaryTextColor: text,
        tertiaryColor: tint(0.02),
        tertiaryTextColor: text,
        tertiaryBorderColor: tint(0.3),
        edgeLabelBackground: background,
        noteBkgColor: tint(0.1),
        noteTextColor: text,
        noteBorderColor: tint(0.3),
        sequenceNumberColor: background,
      },
    };
  }

  /**
   * @param {Mermaid} mermaid
   * @returns {Promise<void>}
   */
  async function draw(mermaid) {
    const config = settings();
    // The page's classes also change for the sidebar.
    if (JSON.stringify(config) === drawnIn) return;
    drawnIn = JSON.stringify(config);
    mermaid.initialize(config);
    for (const { element, source } of diagrams) {
      element.innerHTML = (await mermaid.render(`diagram-${drawings++}`, source)).svg;
      element.setAttribute("tabindex", "0");
      const svg = /** @type {SVGSVGElement} */ (element.querySelector("svg"));
      svg.style.minWidth = `${svg.viewBox.baseVal.width * SMALLEST_SCALE}px`;
    }
  }

  /** @returns {Promise<void>} */
  async function start() {
    // Labels are measured as they are drawn, so their font has to be there.
    const [mermaid] = await Promise.all([load(), document.fonts.ready]);
    let turn = Promise.resolve();
    const redraw = () => {
      turn = turn.then(() => draw(mermaid)).catch(reportError);
    };
    new MutationObserver(redraw).observe(page, { attributeFilter: ["class"] });
    redraw();
  }

  if (diagrams.length > 0) start().catch(reportError);
})();

// What the widgets have in common. mdBook loads plain scripts, so they share through globals.

/* exported make, memory */
"use strict";

/**
 * A child that is a string only ever becomes text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * A value that this tab keeps for this page, through Back and a reload. Call it with a value to
 * keep that, and with none to get what is kept, or null.
 * @type {(name: string) => (value?: unknown) => any}
 */
function memory(name) {
  const key = `${location.pathname} ${name}`;
  return (value) => {
    try {
      if (value === undefined) return JSON.parse(sessionStorage.getItem(key) ?? "null");
      return sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      return null; // The reader has turned storage off.
    }
  };
}

// Escape takes back one choice at a time, wherever the focus is.
"use strict";

/**
 * In the order in which they are taken back, each with the element in which it comes first.
 * @type {[id: string, keys: ViewKey[]][]}
 */
const UNDONE_BY_ESCAPE = [
    ["function", ["function", "file"]],
    ["breakdown", ["part"]],
    ["flame", ["zoom"]],
    ["flame-search", ["search"]],
    ["functions-filter", ["filter"]],
    ["details-filter", ["detail_filter"]],
    ["latency-filter", ["latency_filter"]],
    ["over-time", ["from", "until"]],
];

/** @param {KeyboardEvent} event */
function onEscape(event) {
    if (event.key !== "Escape" || event.isComposing || cancelDrag())
        return;
    const made = UNDONE_BY_ESCAPE.filter(([, keys]) => keys.some((key) => view.now[key]));
    const [, keys] = made.find(([id]) => byId(id).contains(document.activeElement)) ?? made[0] ?? [];
    if (keys) {
        event.preventDefault();
        view.change(Object.fromEntries(keys.map((key) => [key, ""])));
    }
}

// The parts of the time: their order, their colours, and the one that the reader has chosen.
"use strict";

const COLOUR_COUNT = 10;
const NONE = "(none)";

const PART_RANKS = new Map(report.parts.map(({part}, rank) => [part, rank]));

/**
 * Counts from 0, for the longest part.
 * @param {string | undefined} part
 */
function rankOf(part) {
    return PART_RANKS.get(part ?? "") ?? Infinity;
}

/**
 * The classes of theme.css that colour a part. The longest parts have a colour each, and the others
 * take turns with paler ones.
 * @param {string | undefined} part
 */
function colourOf(part) {
    const rank = rankOf(part);
    if (part === NONE || rank === Infinity)
        return "colour-neutral";
    return `colour-${rank % COLOUR_COUNT} ${rank < COLOUR_COUNT ? "strong" : "pale"}`;
}

/**
 * Of functions that share a name, all but one have their file in their part's name.
 * @param {Site} site
 */
function partOf(site) {
    if (report.by === "category")
        return site.category;
    const withFile = `${site.name} (${site.file || NONE})`;
    return PART_RANKS.has(withFile) ? withFile : site.name;
}

/** The bars, the lists and the flame graph all follow this. */
const choice = {
    /** @type {string | undefined} */
    part: undefined,
    /** @type {(() => void)[]} */
    listeners: [],

    /** @param {string | undefined} part */
    set(part) {
        this.part = part;
        this.listeners.forEach((listener) => listener());
    },

    /** @param {string} part */
    toggle(part) {
        this.set(part === this.part ? undefined : part);
    },

    /**
     * Calls the listener now, and after each change.
     * @param {() => void} listener
     */
    follow(listener) {
        this.listeners.push(listener);
        listener();
    },

    /** @param {string | undefined} part */
    excludes(part) {
        return this.part !== undefined && part !== this.part;
    },
};

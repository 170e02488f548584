// The window of the run that the figures are of. It is a range of the axis's intervals.
"use strict";

/** @typedef {{first: number, end: number}} Span The intervals from `first` up to `end`. */

/** @type {Record<string, number>} */
const NS_IN_UNIT = {ns: 1, us: 1e3, ms: 1e6, s: 1e9};

/**
 * As --from and --until take it, to the nanosecond.
 * @param {number} ns
 */
function spellTime(ns) {
    return `${(ns / 1e9).toFixed(9).replace(/\.?0+$/, "")}s`;
}

/**
 * @param {string} text
 * @param {number} otherwise_ns
 */
function parseTime(text, otherwise_ns) {
    const [, number, unit] = text.match(/^(\d+\.?\d*)(ns|us|ms|s)$/) ?? [];
    return number ? Math.round(Number(number) * NS_IN_UNIT[unit]) : otherwise_ns;
}

/**
 * Where an interval starts.
 * @param {number} interval
 */
function edgeOf(interval) {
    const {start_ns, end_ns, step_ns} = report.axis;
    return Math.min(start_ns + interval * step_ns, end_ns);
}

/**
 * The fewest intervals that hold that time.
 * @param {number} from_ns
 * @param {number} until_ns
 * @returns {Span}
 */
function spanAround(from_ns, until_ns) {
    const {start_ns, step_ns, count} = report.axis;
    const first = Math.max(0, Math.min(Math.floor((from_ns - start_ns) / step_ns), count - 1));
    const end = Math.max(first + 1, Math.min(Math.ceil((until_ns - start_ns) / step_ns), count));
    return {first, end};
}

/** Undefined for the whole run. */
function chosenSpan() {
    const {from, until} = view.now;
    const {start_ns, end_ns, count} = report.axis;
    const span = spanAround(parseTime(from, start_ns), parseTime(until, end_ns));
    return count > 0 && span.end - span.first < count ? span : undefined;
}

/** @param {Span} span */
function chooseSpan({first, end}, gesture = "") {
    view.change({from: spellTime(edgeOf(first)), until: spellTime(edgeOf(end))}, gesture);
}

/**
 * @param {number} from_ns
 * @param {number} until_ns
 */
function spellWindow(from_ns, until_ns) {
    return `--from ${spellTime(from_ns)} --until ${spellTime(until_ns)}`;
}

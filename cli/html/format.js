// Figures as text.
"use strict";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @type {[nanoseconds: number, name: string][]} */
const TIME_UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]];

const TIME_NAMES = {wall: "wall time", cpu: "CPU time", wait: "waiting"};

/**
 * Three digits in the largest unit that fits. A tilde marks an estimate.
 * @param {number} ns
 */
function formatTime(ns, estimated = false) {
    const mark = estimated && ns > 0 ? "~" : "";
    const unit = TIME_UNITS.find(([size]) => ns >= size * 0.9995);
    if (!unit)
        return `${mark}${ns} ns`;
    const value = ns / unit[0];
    const digits = value >= 999.5 ? formatCount(Math.round(value)) : value.toPrecision(3);
    return `${mark}${digits} ${unit[1]}`;
}

/** @param {{self_ns: number, estimated: boolean}} time */
function formatSelf(time) {
    return formatTime(time.self_ns, time.estimated);
}

/**
 * With its margin, where that is known.
 * @param {Sum} sum
 */
function formatSure(sum) {
    return formatSelf(sum) + (sum.variance > 0 ? ` ± ${formatTime(marginOf(sum))}` : "");
}

/**
 * @param {number} ns
 * @param {number} whole_ns
 */
function percentOf(ns, whole_ns) {
    return whole_ns > 0 ? 100 * ns / whole_ns : 0;
}

/** @param {{permille: number}} entry */
function formatShare({permille}) {
    return `${(permille / 10).toFixed(1)}%`;
}

/**
 * For a time that is not one of several that make up the whole.
 * @param {number} ns
 * @param {number} whole_ns
 */
function formatFraction(ns, whole_ns) {
    return formatShare({permille: Math.round(10 * percentOf(ns, whole_ns))});
}

/** @param {number} count */
function formatCount(count) {
    return COUNT_FORMAT.format(count);
}

/**
 * @param {number} count
 * @param {string} one
 */
function formatCounted(count, one, many = `${one}s`) {
    return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** @param {Site} site */
function formatPlace({file, line}) {
    return file && line ? `${file}:${line}` : file;
}

/**
 * A moment of the run, with as many digits as tell it from one that is `apart_ns` away.
 * @param {number} ns
 * @param {number} apart_ns
 */
function formatMoment(ns, apart_ns) {
    const [size, unit] = TIME_UNITS.find(([size]) => report.axis.end_ns >= size) ?? [1, "ns"];
    const decimals = Math.max(0, Math.ceil(Math.log10(size / apart_ns) - 1e-9));
    return `${(ns / size).toFixed(Math.min(decimals, 9))} ${unit}`;
}

/** @param {Span} span */
function formatSpan({first, end}) {
    return [first, end].map((edge) => formatMoment(edgeOf(edge), report.axis.step_ns)).join(" to ");
}

/** @param {string} text */
function capitalized(text) {
    return text[0].toUpperCase() + text.slice(1);
}

// Figures as text.
"use strict";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @type {[nanoseconds: number, name: string][]} */
const TIME_UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]];

/**
 * Three digits in the largest unit that fits. A tilde marks an estimate.
 * @param {number} ns
 */
function formatTime(ns, estimated = false) {
    const mark = estimated ? "~" : "";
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

/** @param {number} ns */
function percentOf(ns, whole_ns = report.traced_ns) {
    return whole_ns > 0 ? 100 * ns / whole_ns : 0;
}

/** @param {number} ns */
function formatShare(ns, whole_ns = report.traced_ns) {
    return `${percentOf(ns, whole_ns).toFixed(1)}%`;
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

// When a tally had its time. Most cells are of one interval. One that covers several is divided
// among them as its category's time is.
"use strict";

/** @typedef {(tally: Tally, cell: Cell, time: Time, span: Span) => number} Divider From 0 to 1. */

/**
 * @param {Cell} cell
 * @param {Time} time
 */
function timeIn(cell, time) {
    const wall_ns = cell[CELL.self_ns] ?? 0;
    const cpu_ns = cell[CELL.cpu_ns] ?? 0;
    return time === "wall" ? wall_ns : time === "cpu" ? cpu_ns : wall_ns - cpu_ns;
}

/**
 * @param {Tally[]} tallies
 * @param {Time} time
 * @param {Divider} divide
 */
function timesByInterval(tallies, time, divide) {
    const times = new Float64Array(report.axis.count);
    for (const tally of tallies) {
        for (const cell of tally.cells) {
            const ns = timeIn(cell, time);
            const end = ns > 0 ? cell[CELL.end] ?? 0 : 0;
            for (let first = cell[CELL.first] ?? 0; first < end; first++)
                times[first] += ns * divide(tally, cell, time, {first, end: first + 1});
        }
    }
    return times;
}

/** @type {Divider} */
function evenPartInSpan(_tally, cell, _time, span) {
    const first = cell[CELL.first] ?? 0;
    const end = cell[CELL.end] ?? 0;
    return Math.max(0, Math.min(end, span.end) - Math.max(first, span.first)) / (end - first);
}

const CATEGORY_TALLIES = new Map(report.categories.map((tally) => [tally.category, tally]));

/** @type {Record<Time, Map<string, number[]>>} */
const CATEGORY_CURVES = {wall: new Map(), cpu: new Map(), wait: new Map()};

/**
 * How much time the category had before each interval, and after the last.
 * @param {string} category
 * @param {Time} time
 */
function curveOf(category, time) {
    let curve = CATEGORY_CURVES[time].get(category);
    if (!curve) {
        const tally = CATEGORY_TALLIES.get(category);
        curve = [0];
        for (const ns of timesByInterval(tally ? [tally] : [], time, evenPartInSpan))
            curve.push(curve[curve.length - 1] + ns);
        CATEGORY_CURVES[time].set(category, curve);
    }
    return curve;
}

/** @type {Divider} */
function partInSpan(tally, cell, time, span) {
    const even = evenPartInSpan(tally, cell, time, span);
    if (even === 0 || even === 1)
        return even;
    const first = cell[CELL.first] ?? 0;
    const end = cell[CELL.end] ?? 0;
    const curve = curveOf(tally.category, time);
    const inside_ns = curve[Math.min(end, span.end)] - curve[Math.max(first, span.first)];
    return curve[end] > curve[first] ? inside_ns / (curve[end] - curve[first]) : even;
}

// Adds up tallies, for the time and the window that the reader has chosen.
"use strict";

/** @type {ViewKey[]} Every figure depends on these. */
const FIGURE_KEYS = ["time", "from", "until"];

/** Standard deviations in half of a 95% interval. */
const MARGIN_DEVIATIONS = 1.96;

/**
 * @typedef {object} Sum What is not known is NaN.
 * @property {number} self_ns
 * @property {number} unsampled_ns
 * @property {number} guessed_ns The part that comes from cells which reach past the window.
 * @property {number} calls
 * @property {number} variance In square microseconds.
 * @property {boolean} estimated
 *
 * @typedef {{time: Time, span: Span | undefined}} Selected
 *
 * @typedef {object} Label
 * @property {string} name
 * @property {string} [file]
 * @property {string} [part] Gives it its colour.
 * @property {Func} [func]
 *
 * @typedef {Sum & Label & {permille: number}} Entry A line of a list, or a segment of a bar.
 */

function chosenTime() {
    return report.times.find((time) => time === view.now.time) ?? report.time;
}

/** @returns {Selected} */
function selection(time = chosenTime()) {
    return {time, span: chosenSpan()};
}

/** @returns {Sum} */
function emptySum() {
    return {self_ns: 0, unsampled_ns: 0, guessed_ns: 0, calls: 0, variance: 0, estimated: false};
}

/**
 * @param {Sum} sum
 * @param {Cell} cell
 * @param {Time} time
 * @param {number} part How much of the cell, from 0 to 1.
 */
function addCell(sum, cell, time, part) {
    const variance = cell[CELL.variance[time]] ?? NaN;
    const ns = timeIn(cell, time) * part;
    sum.self_ns += Math.round(ns);
    sum.unsampled_ns += (cell[CELL.unsampled_ns] ?? 0) * part;
    sum.calls += part < 1 ? NaN : cell[CELL.calls] ?? NaN;
    sum.variance += variance * part;
    sum.estimated ||= Boolean(cell[CELL.estimated]) || variance > 0 || part < 1;
    if (part < 1)
        sum.guessed_ns += ns;
}

/**
 * @param {Sum} sum
 * @param {Tally} tally
 * @param {Selected} selected
 */
function addTally(sum, tally, {time, span}) {
    if (!span)
        return addCell(sum, tally.whole, time, 1);
    // Calls that took no time of their own have no place on the axis.
    if (tally.cells.length === 0 && tally.whole[CELL.calls] !== 0)
        sum.calls = NaN;
    for (const cell of tally.cells) {
        const part = partInSpan(tally, cell, time, span);
        if (part > 0)
            addCell(sum, cell, time, part);
    }
}

/** @param {Tally[]} tallies */
function sumOf(tallies, selected = selection()) {
    const sum = emptySum();
    for (const tally of tallies)
        addTally(sum, tally, selected);
    return sum;
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.get(key)?.push(item))
            groups.set(key, [item]);
    }
    return groups;
}

/** @param {{self_ns: number}[]} items */
function totalOf(items) {
    return items.reduce((sum, item) => sum + item.self_ns, 0);
}

/** @type {(a: string | undefined, b: string | undefined) => number} */
const compareTexts = (a = "", b = "") => a < b ? -1 : Number(a > b);

/**
 * Sorts the entries as the command sorts its rows, and gives them its shares: thousandths that add
 * up to the whole, with the largest remainders rounded up. The command cannot do this for the page,
 * since it does not know the window. A test holds the two to the same results.
 * @template {Entry} Item
 * @param {Item[]} entries
 */
function ranked(entries) {
    entries.sort((a, b) => b.self_ns - a.self_ns || compareTexts(a.name, b.name) ||
                           compareTexts(a.file, b.file));
    const whole = BigInt(totalOf(entries));
    if (whole === 0n)
        return entries;
    let left = 1000;
    const remainders = entries.map((entry) => {
        const scaled = BigInt(entry.self_ns) * 1000n;
        entry.permille = Number(scaled / whole);
        left -= entry.permille;
        return {entry, remainder: Number(scaled % whole)};
    });
    for (const {entry} of remainders.sort((a, b) => b.remainder - a.remainder).slice(0, left))
        entry.permille++;
    return entries;
}

/**
 * One entry for each key, even if it has no time.
 * @template {Tally} Item
 * @template {Label} Labelled
 * @param {Item[]} tallies
 * @param {(tally: Item) => unknown} keyOf
 * @param {(first: Item, all: Item[]) => Labelled} labelOf
 * @returns {(Entry & Labelled)[]}
 */
function allEntriesBy(tallies, keyOf, labelOf, selected = selection()) {
    return ranked([...groupBy(tallies, keyOf).values()].map((group) =>
        Object.assign(sumOf(group, selected), {permille: 0}, labelOf(group[0], group))));
}

/** @type {typeof allEntriesBy} One entry for each key that has time. */
const entriesBy = (tallies, keyOf, labelOf, selected) =>
    allEntriesBy(tallies, keyOf, labelOf, selected).filter((entry) => entry.self_ns > 0);

/** @param {Tally[]} tallies */
function partsOf(tallies, selected = selection()) {
    return entriesBy(tallies, ({part}) => part, ({part}) => ({name: part, part}), selected);
}

/**
 * Half the width of a 95% interval.
 * @param {Sum} sum
 */
function marginOf(sum) {
    return Math.round(MARGIN_DEVIATIONS * Math.sqrt(sum.variance) * 1000);
}

/**
 * Errors cancel within a thread, so a row may be surer than the sum of its tallies. The command
 * knows by how much, but only for the whole run.
 * @template {Sum} Row
 * @param {Row} row
 * @param {Variances | undefined} variances
 * @param {Selected} selected
 */
function withCommandsMargin(row, variances, {time, span}) {
    if (variances && !span)
        row.variance = variances[time] ?? NaN;
    return row;
}

/**
 * Keeps a result until the time or the window changes.
 * @template Result
 * @param {(selected: Selected) => Result} compute
 */
function perSelection(compute) {
    let kept = {key: "", result: /** @type {Result} */ (/** @type {unknown} */ (undefined))};
    return () => {
        const key = JSON.stringify(selection());
        if (key !== kept.key)
            kept = {key, result: compute(selection())};
        return kept.result;
    };
}

const currentParts = perSelection((selected) => partsOf(report.threads).map(
    (part) => withCommandsMargin(part, report.partVariances.get(part.name), selected)));

// The figures that cli/export/html.c writes into the page. The scripts share one global scope.
"use strict";

/**
 * @typedef {object} Slice The self time that a part has in common with something else.
 * @property {string} part A category, or a function where the traces have no category.
 * @property {string} name Of the other thing.
 * @property {string} place Its file or host, or empty.
 * @property {number} id Tells apart threads or processes of one name.
 * @property {number} self_ns
 * @property {boolean} estimated
 *
 * @typedef {object} Row A function, as `ttrace report --by function` has it.
 * @property {string} name
 * @property {string} category
 * @property {string} file
 * @property {number} line
 * @property {number | null} calls
 * @property {number} self_ns
 * @property {number | null} total_ns
 * @property {boolean} estimated
 *
 * @typedef {object} Site What many frames of the flame graph have in common.
 * @property {string} name
 * @property {string} category
 * @property {string} file
 * @property {number} line
 * @property {"timed" | "sampled" | "category" | "all"} kind A category holds sampled functions.
 *
 * @typedef {[parent: number | null, site: number, self_ns: number, calls: number | null,
 *            estimated: boolean]} Stack Its parent comes before it.
 *
 * @typedef {object} Report
 * @property {string} version
 * @property {string[]} programs
 * @property {string[]} narrowing The options that narrowed the time.
 * @property {string[]} notes What the reader must know before trusting the figures.
 * @property {"category" | "function"} by What the parts are.
 * @property {number} traced_ns
 * @property {number} left_out_ns
 * @property {number} thread_ns
 * @property {number} thread_count
 * @property {number} process_count
 * @property {Slice[]} parts
 * @property {Slice[]} members
 * @property {Slice[]} payers
 * @property {Slice[]} threads
 * @property {Slice[]} processes
 * @property {Row[]} rows
 * @property {Stack[]} stacks
 * @property {Site[]} sites
 */

/** @type {Report} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");

/**
 * Sorts in place.
 * @template {{self_ns: number}} Item
 * @param {Item[]} items
 */
function longestFirst(items) {
    return items.sort((a, b) => b.self_ns - a.self_ns);
}

[report.parts, report.members, report.payers].forEach(longestFirst);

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
 * @typedef {object} Site A function or another scope, with its figures.
 * @property {string} name
 * @property {string} category
 * @property {string} file
 * @property {number} line
 * @property {number | null} calls
 * @property {number} self_ns
 * @property {boolean} estimated
 *
 * @typedef {Site & {total_ns: number | null}} Row As `ttrace report --by function` has it.
 *
 * @typedef {Site & {sampled: boolean, parent: number | null}} Stack Its parent comes before it.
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
 */

/**
 * Sorts in place.
 * @template {{self_ns: number}} Item
 * @param {Item[]} items
 */
function longestFirst(items) {
    return items.sort((a, b) => b.self_ns - a.self_ns);
}

/**
 * In the file, the items of the long lists are arrays, and their names are indices.
 * @param {string} text
 * @returns {Report}
 */
function readReport(text) {
    const {names, ...packed} = JSON.parse(text);

    /** @type {(values: any[]) => Slice} */
    const slice = ([part, name, place, id, self_ns, estimated]) =>
        ({part: names[part], name: names[name], place: names[place], id, self_ns, estimated});
    /** @type {(values: any[]) => Site} */
    const site = ([name, category, file, line, calls, self_ns, estimated]) => ({
        name: names[name], category: names[category], file: names[file],
        line, calls, self_ns, estimated,
    });
    /** @type {(values: any[]) => Row} */
    const row = (values) => Object.assign(site(values), {total_ns: values[7]});
    /** @type {(values: any[]) => Stack} */
    const stack = (values) => Object.assign(site(values), {sampled: values[7], parent: values[8]});

    for (const key of ["parts", "members", "payers", "threads", "processes"])
        packed[key] = longestFirst(packed[key].map(slice));
    return {...packed, rows: packed.rows.map(row), stacks: packed.stacks.map(stack)};
}

const report = readReport(document.getElementById("report")?.textContent ?? "");

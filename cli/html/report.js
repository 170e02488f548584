// The figures that cli/export/html.c writes into the page. The scripts share one global scope, and
// each uses only those that page.html lists before it.
"use strict";

const NONE = "(none)";

/**
 * @typedef {"wall" | "cpu" | "wait"} Time
 *
 * @typedef {(number | null)[]} Cell Figures, in the places that CELL names. Null is unknown.
 *
 * @typedef {object} Tally The figures of all nodes that have something in common.
 * @property {string} part A category, or a function where the traces have no category.
 * @property {string} category
 * @property {Cell} whole
 * @property {Cell[]} cells One for each interval in which it had time. In a large report, those of a
 *     small tally may cover several intervals each.
 *
 * @typedef {{name: string, file: string, line: number}} Site
 *
 * @typedef {Record<Time, number | null>} Variances Those of one of the command's rows.
 *
 * @typedef {Site & {part: string, hasTotal: boolean, variances: Variances}} Func A row of
 *     `report --by function`. Its `part` is what it is called where the parts are functions.
 *
 * @typedef {Site & {category: string, sampled: boolean, parent: number | null}} Stack Its parent
 *     comes before it.
 *
 * @typedef {{name: string, host: string, count: number, process?: Task}} Task A thread or a process.
 *     A thread may stand for `count` that have ended.
 *
 * @typedef {object} PathKeys
 * @property {number | null} stack
 * @property {Func} func
 * @property {string} partCaller The part that pays for `part`.
 * @property {string} callerCategory The category that pays for `func`.
 * @property {Func | undefined} callerFunc
 *
 * @typedef {Tally & PathKeys} PathTally
 * @typedef {Tally & {thread: Task, wait: string}} ThreadTally
 * @typedef {Tally & {scope: string, detail: string, variances: Variances}} DetailTally
 *
 * @typedef {object} Axis Equal intervals, counted as --from counts. The last may be shorter.
 * @property {number} start_ns
 * @property {number} end_ns
 * @property {number} step_ns
 * @property {number} count 0 if the traces do not say when their time was spent.
 * @property {[cause: number, coarsest_ns: number][]} blurs For each interval, why and how far the
 *     traces are unsure when its time was spent; see cli/arithmetic/blur.h.
 *
 * @typedef {object} SlowCall
 * @property {number} start_ns
 * @property {number} duration_ns
 * @property {string} thread
 * @property {string} process
 * @property {string | null} detail
 * @property {[category: string, ns: number][]} categories
 *
 * @typedef {object} Latency A row of `ttrace latency`.
 * @property {string} name
 * @property {string | null} file
 * @property {number} calls
 * @property {number} unseen Calls whose duration the traces do not have.
 * @property {number | null} min_ns Null if it depends on those, as are the next four.
 * @property {number | null} p50_ns
 * @property {number | null} p90_ns
 * @property {number | null} p99_ns
 * @property {number | null} max_ns
 * @property {[low_ns: number, high_ns: number, calls: number][]} histogram
 * @property {SlowCall[]} slowest Only the rows with the longest calls have any.
 *
 * @typedef {object} Notes What the reader must know before trusting the figures of one time.
 * @property {string[]} sentences
 * @property {boolean} has_too_few_samples For shares to mean anything.
 *
 * @typedef {object} Report
 * @property {string} version
 * @property {string[]} programs
 * @property {string[]} narrowing The options that narrowed the time.
 * @property {Record<Time, Notes>} notes For each of `times`.
 * @property {"category" | "function"} by What the parts are.
 * @property {Time} time The one that the page opens on.
 * @property {Time[]} times Those that the traces can tell apart.
 * @property {number} left_out_ns
 * @property {number} untraced_ns
 * @property {number} run_count
 * @property {number} thread_count
 * @property {number} process_count
 * @property {Axis} axis
 * @property {Func[]} functions
 * @property {Map<string, Variances>} partVariances
 * @property {Stack[]} stacks
 * @property {Tally[]} categories These add up to the traced time, as do the next three.
 * @property {PathTally[]} paths
 * @property {ThreadTally[]} threads
 * @property {DetailTally[]} details
 * @property {ThreadTally[]} waits These add up to the waiting.
 * @property {Latency[]} latencies
 */

/** The places in a cell. The last two are its intervals, which a whole does not have. */
const CELL = {
    self_ns: 0, cpu_ns: 1, unsampled_ns: 2, calls: 3, variance: {wall: 4, cpu: 5, wait: 6},
    estimated: 7, first: 8, end: 9,
};

/**
 * Of functions that share a name, all but the first have their file in their part's name.
 * @param {any[][]} packed
 * @param {string[]} names
 * @returns {Func[]}
 */
function readFunctions(packed, names) {
    const seen = new Set();
    return packed.map(([name, file, line, hasTotal, wall, cpu, wait]) => {
        const part = seen.has(name) ? `${names[name]} (${names[file] || NONE})` : names[name];
        seen.add(name);
        return {name: names[name], file: names[file], line, hasTotal, part, variances: {wall, cpu, wait}};
    });
}

/**
 * In the file, the items of the long lists are arrays, and refer to names and to each other by
 * index. A tally is its keys, its whole figures, and its cells.
 * @param {string} text
 * @returns {Report}
 */
function readReport(text) {
    const {names, ...packed} = JSON.parse(text);
    const byCategory = packed.by === "category";
    const functions = readFunctions(packed.functions, names);
    /** @type {(category: number, func: number) => string} */
    const part = (category, func) => byCategory ? names[category] : functions[func]?.part ?? NONE;

    /** @type {(values: any[]) => Task} */
    const task = ([name, host, count]) => ({name: names[name], host: names[host], count});
    const processes = packed.process_names.map(task);
    const threads = packed.thread_names.map(task);
    /** @type {(values: any[]) => Stack} */
    const stack = ([name, file, line, category, sampled, parent]) =>
        ({name: names[name], file: names[file], line, category: names[category], sampled, parent});

    /** @type {(values: any[]) => Tally} */
    const tally = (values) => {
        const [category, func] = values[0];
        return {part: part(category, func), category: names[category], whole: values[1],
                cells: values.slice(2)};
    };
    /** @type {(values: any[]) => PathTally} */
    const path = (values) => {
        const [, func, path, caller, callerCategory, callerFunc] = values[0];
        return Object.assign(tally(values), {
            stack: packed.call_paths[path][0], func: functions[func],
            partCaller: part(caller, callerFunc), callerCategory: names[callerCategory],
            callerFunc: functions[callerFunc],
        });
    };
    /** @type {(values: any[]) => ThreadTally} */
    const thread = (values) => {
        const [, , thread, process, wait] = values[0];
        threads[thread].process = processes[process];
        return Object.assign(tally(values), {thread: threads[thread], wait: names[wait]});
    };
    /** @type {(values: any[]) => DetailTally} */
    const detail = (values) => {
        const [scope, detail, wall, cpu, wait] = packed.detail_names[values[0][2]];
        return Object.assign(
            tally(values), {scope: names[scope], detail: names[detail], variances: {wall, cpu, wait}});
    };
    /** @type {(values: any[]) => [string, Variances]} */
    const categoryRow = ([name, wall, cpu, wait]) => [names[name], {wall, cpu, wait}];
    const partVariances = new Map(byCategory ? packed.category_rows.map(categoryRow)
                                             : functions.map(({part, variances}) => [part, variances]));

    return {
        ...packed, times: Object.keys(packed.notes), functions, partVariances,
        stacks: packed.stacks.map(stack), paths: packed.paths.map(path),
        threads: packed.threads.map(thread), waits: packed.waits.map(thread),
        details: packed.details.map(detail), categories: packed.categories.map(tally),
    };
}

const report = readReport(document.getElementById("report")?.textContent ?? "");

// The panel of the chosen function: its whole name, and who pays for it. It stays at the foot of
// the window, since a function can be chosen anywhere on the page.
"use strict";

const NO_CALLERS_TEXT = "No timed scope is around it. Samples tell which category called it, but " +
    "not which function. ttrace run --perf records whole call stacks.";

/** @param {Func} func */
function showFunctionFacts(func) {
    const row = currentFunctions().find((each) => each.func === func);
    const total_ns = totalTimeOf(func);
    byId("function-name").textContent = func.name;
    byId("function-facts").textContent = [
        row && `self ${formatSure(row)} (${formatShare(row)})`,
        total_ns > (row?.self_ns ?? 0) && `total ${formatTime(total_ns, areTotalsEstimated())}`,
        row && row.calls > 0 && formatCounted(row.calls, "call"),
        row && row.category !== NONE && `in ${row.category}`,
        formatPlace(func),
    ].filter(Boolean).join(" · ");
}

/**
 * @param {Func | undefined} func
 * @returns {Label}
 */
function functionLabel(func) {
    return func ? {name: func.name, file: func.file, func, part: partsOfFunctions().get(func)}
                : {name: NONE};
}

const partsOfFunctions =
    perSelection(() => new Map(currentFunctions().map(({func, part}) => [func, part])));

/**
 * @param {string} id
 * @param {string} title
 * @param {Entry[]} entries
 */
function showListIfAny(id, title, entries) {
    /** @type {HTMLElement} */ (byId(id).parentElement).hidden = entries.length === 0;
    showList(id, title, entries);
}

/**
 * Its self time, as `ttrace callers` divides it.
 * @param {Func} func
 */
function showFunctionPayers(func) {
    const own = report.paths.filter((tally) => tally.func === func);
    const categories = entriesBy(own, ({callerCategory}) => callerCategory,
                                 ({callerCategory: name}) => ({name, part: name}));

    showListIfAny("paying-categories", "Who pays, by category",
                  report.by === "category" ? categories : []);
    showListIfAny("paying-functions", "Who pays, by function", entriesBy(
        own, ({callerFunc}) => callerFunc, ({callerFunc}) => functionLabel(callerFunc)));
    if (!func.hasTotal && own.every(({callerFunc}) => !callerFunc))
        byId("paying-functions").append(element("p", "muted", NO_CALLERS_TEXT));
}

/**
 * @param {Frame[]} frames
 * @param {(frame: Frame) => Func | undefined} funcOf
 * @returns {Entry[]}
 */
function totalsBy(frames, funcOf) {
    return [...groupBy(frames, funcOf)].map(([func, own]) => ({
        ...emptySum(), ...functionLabel(func), permille: 0,
        self_ns: totalOfFrames(own),
        estimated: areTotalsEstimated() || own.some(({site}) => site.sampled),
    }));
}

/**
 * Its total time, if it has callees: by who called it, and by what it called.
 * @param {Func} func
 */
function showFunctionTotal(func) {
    const frames = outermostFrames().get(func) ?? [];
    // The frame of a category is no function, and stands for those below it.
    const below = frames.flatMap(({children}) => children);
    const callees = below.flatMap((child) => child.func ? [child] : child.children);
    // The OpenMP library's time counts as its caller's, as in the table.
    const own = [...frames, ...below.filter((child) => !child.func)].map((frame) => frame.own);
    const itself = {
        ...emptySum(), name: "(itself)", part: functionLabel(func).part, permille: 0,
        self_ns: totalOf(own), estimated: own.some(({estimated}) => estimated),
    };
    const parts = [itself, ...totalsBy(callees, (frame) => frame.func)].filter(({self_ns}) => self_ns);

    showListIfAny("total-callers", "Its total, by caller",
                  callees.length > 0 ? ranked(totalsBy(frames, ({parent}) => parent?.func)) : []);
    showListIfAny("total-callees", "Its total, by callee", callees.length > 0 ? ranked(parts) : []);
}

function setUpChosenFunction() {
    const panel = byId("function");
    byId("function-close").addEventListener("click", () => view.change({function: "", file: ""}));

    view.follow([...FIGURE_KEYS, "function", "file"], () => {
        const func = chosenFunction();
        const hadFocus = panel.contains(document.activeElement);
        panel.hidden = !func;
        for (const each of document.querySelectorAll("[data-function]"))
            markFunctionButton(/** @type {HTMLElement} */ (each));
        if (func) {
            showFunctionFacts(func);
            showFunctionPayers(func);
            showFunctionTotal(func);
            fitNames(panel);
        }
        if (hadFocus)
            panel.focus({preventScroll: true});
        // What gets the focus must not be scrolled to a place behind the panel.
        document.documentElement.style.scrollPaddingBottom = `${panel.offsetHeight}px`;
    });
}

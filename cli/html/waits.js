// The waiting, shown apart: in what, and who waits.
"use strict";

/** With less of the wall time than this, the waiting is shown only when it is the chosen time. */
const NOTABLE_WAITING = 0.05;

/** @type {Map<string, string>} The waits that are no system call. */
const WAIT_MEANINGS = new Map([
    ["(processor)", "(processor) is time in which a thread was ready, but had no core."],
    ["(other)", "(other) is waiting whose cause was not seen."],
]);

/**
 * An entry for each waiter and each thing that it waits in.
 * @param {ThreadTally[]} waits
 * @param {(tally: ThreadTally) => unknown} waiterOf
 * @param {(tally: ThreadTally) => string} nameOf
 */
function waiters(waits, waiterOf, nameOf) {
    const selected = selection("wait");
    return ranked([...groupBy(waits, waiterOf).values()].flatMap(
        (own) => entriesBy(own, ({wait}) => wait, (first, tallies) => ({
            name: nameOf(first), part: partsOf(tallies, selected)[0]?.part, wait: first.wait,
        }), selected)));
}

/** @type {(entry: Entry & {wait?: string}, cells: HTMLElement[]) => HTMLElement} */
function waiterRow({wait = ""}, [name, , ...figures]) {
    return element("div", "entry waiter", name, nameElement(wait, "muted"), ...figures);
}

function showWaits() {
    const waits = inChosenPart(report.waits);
    const kinds = entriesBy(waits, ({wait}) => wait, ({wait}) => ({name: wait}), selection("wait"));
    const wall_ns = sumOf(inChosenPart(report.threads), selection("wall")).self_ns;
    const whose = chosenPart() ? `${chosenPart()}'s` : "the";
    const threadName = (/** @type {Task} */ thread) => `${thread.name} ${whereIs(thread)}`.trim();

    byId("waits-lists").hidden = kinds.length === 0;
    byId("waits-hint").textContent = kinds.length === 0 ? `None of ${whose} time.` :
        `${formatTime(totalOf(kinds))}, which is ${formatFraction(totalOf(kinds), wall_ns)} of ` +
        `${whose} wall time.`;
    showList("wait-kinds", "In what", kinds);
    byId("wait-meanings").textContent = kinds.flatMap(({name}) => WAIT_MEANINGS.get(name) ?? []).join(" ");
    showList("waiting-parts", `Which ${report.by} waits`,
             waiters(waits, ({part}) => part, ({part}) => part), waiterRow);
    showList("waiting-threads", "Which thread waits",
             waiters(waits, ({thread}) => thread, ({thread}) => threadName(thread)), waiterRow);
}

function setUpWaits() {
    view.follow([...FIGURE_KEYS, "part"], () => {
        const time_ns = (/** @type {Time} */ time) => sumOf(report.threads, selection(time)).self_ns;
        const least_ns = chosenTime() === "wait" ? 0 : NOTABLE_WAITING * time_ns("wall");
        byId("waits").hidden = !report.times.includes("wait") || time_ns("wait") <= least_ns;
        if (!byId("waits").hidden)
            showWaits();
    });
}

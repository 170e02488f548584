// The threads or the processes, each with a line of its own below the whole.
"use strict";

const LANES_AT_FIRST = 8;

/** @typedef {Entry & {task: Task, tallies: ThreadTally[]}} Lane */

function laneKind() {
    return report.process_count > 1 && view.now.bars !== "thread" ? "process" : "thread";
}

/**
 * @param {Selected} selected
 * @returns {Lane[]}
 */
function lanesOf(selected) {
    const byProcess = laneKind() === "process";
    const taskOf = (/** @type {ThreadTally} */ {thread}) => byProcess && thread.process || thread;
    return entriesBy(report.threads, taskOf, (first, tallies) => {
        const task = taskOf(first);
        return {name: task.name, task, tallies};
    }, selected);
}

const HAS_SEVERAL_HOSTS = new Set(report.threads.map(({thread}) => thread.host)).size > 1;

/**
 * What tells a thread or a process from others of its name, or empty.
 * @param {Task} task
 */
function whereIs({process, host}) {
    return [
        process && report.process_count > 1 && `in ${process.name}`,
        host && HAS_SEVERAL_HOSTS && `on ${host}`,
    ].filter(Boolean).join(" ");
}

/**
 * @param {Task} task
 * @param {Element} picture
 * @param {(Node | string)[]} figures
 */
function laneRow(task, picture, ...figures) {
    const label = element("span", "lane-label", nameElement(task.name));
    if (whereIs(task))
        label.append(nameElement(whereIs(task), "muted"));
    return element("div", "lane", label, picture, element("span", "number", ...figures));
}

function setUpLaneSwitch() {
    if (report.process_count > 1)
        setUpSwitch("lane-kinds", "bars", [["thread", "Threads"], ["process", "Processes"]], laneKind);
}

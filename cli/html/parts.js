// The parts of the time: their order, their colours, and the one that the reader has chosen.
"use strict";

const COLOUR_COUNT = 10;

/** The parts that have no code of their own to stand for. */
const NEUTRAL_PARTS = [NONE, "(unsampled)"];

/** A part keeps its rank, and so its colour, in every window and for every kind of time. */
const PART_RANKS = new Map(
    [...new Set([report.time, ...report.times])]
        .flatMap((time) => partsOf(report.threads, {time, span: undefined}))
        .map(({name}) => [name, 0]));
[...PART_RANKS.keys()].forEach((part, rank) => PART_RANKS.set(part, rank));

/**
 * Counts from 0, for the longest part.
 * @param {string | undefined} part
 */
function rankOf(part) {
    return PART_RANKS.get(part ?? "") ?? Infinity;
}

/**
 * The classes of theme.css that colour a part. The longest parts have a colour each, and the others
 * take turns with paler ones.
 * @param {string | undefined} part
 */
function colourOf(part) {
    const rank = rankOf(part);
    if (NEUTRAL_PARTS.includes(part ?? "") || rank === Infinity)
        return "colour-neutral";
    return `colour-${rank % COLOUR_COUNT} ${rank < COLOUR_COUNT ? "strong" : "pale"}`;
}

function chosenPart() {
    return PART_RANKS.has(view.now.part) ? view.now.part : undefined;
}

/** @param {string} part */
function togglePart(part) {
    view.change({part: part === view.now.part ? "" : part});
}

/**
 * Whether another part is chosen.
 * @param {string | undefined} part
 */
function isPassedOver(part) {
    return chosenPart() !== undefined && part !== view.now.part;
}

/**
 * @template {Tally} Item
 * @param {Item[]} tallies
 */
function inChosenPart(tallies) {
    return chosenPart() === undefined ? tallies : tallies.filter(({part}) => part === view.now.part);
}

const FUNCTIONS_BY_NAME = groupBy(report.functions, ({name}) => name);

/** @param {{name: string, file: string}} site */
function functionOf({name, file}) {
    return FUNCTIONS_BY_NAME.get(name)?.find((func) => func.file === file);
}

function chosenFunction() {
    return functionOf({name: view.now.function, file: view.now.file});
}

/** @param {Func} func */
function toggleFunction(func) {
    view.change(func === chosenFunction() ? {function: "", file: ""}
                                          : {function: func.name, file: func.file});
}

// The stacked bars: one for the whole, and one for each thread or process.
"use strict";

const THINNEST_SEGMENT_PERCENT = 0.2;

/** @param {Entry} entry */
function partSegment(entry) {
    const {name} = entry;
    const figures = `${formatShare(entry)} · ${formatSure(entry)}`;
    const segment = button(`segment ${colourOf(name)}`, () => togglePart(name), nameElement(name));
    segment.dataset.part = name;
    segment.setAttribute("aria-label", `${name}, ${figures}`);
    segment.children[0].removeAttribute("title");
    markSegment(segment);
    return titled(`${name}\n${figures}`, segment);
}

/**
 * Stands for the parts that are too thin to see.
 * @param {Entry[]} entries
 */
function restSegment(entries) {
    const text = `${formatCount(entries.length)} more`;
    const segment = element("div", "segment colour-neutral", element("span", "clip", text));
    markSegment(segment);
    return titled(`${text}\n${formatTime(totalOf(entries))}`, segment);
}

/** @param {HTMLElement} segment */
function markSegment(segment) {
    const {part} = segment.dataset;
    segment.classList.toggle("faded", isPassedOver(part));
    if (part !== undefined)
        setPressed(segment, part === chosenPart());
}

/**
 * The segments of a bar whose full width stands for `width_ns`, in the order of the parts.
 * @param {Entry[]} entries
 * @param {number} width_ns
 * @param {(entry: Entry) => HTMLElement} render
 */
function stack(entries, width_ns, render) {
    /**
     * @param {HTMLElement} segment
     * @param {number} ns
     */
    function sized(segment, ns) {
        segment.style.width = `${percentOf(ns, width_ns)}%`;
        return segment;
    }

    const isWide = (/** @type {Entry} */ entry) =>
        percentOf(entry.self_ns, width_ns) >= THINNEST_SEGMENT_PERCENT;
    const segments = entries.filter(isWide)
                         .sort((a, b) => rankOf(a.part) - rankOf(b.part))
                         .map((entry) => sized(render(entry), entry.self_ns));
    const thin = entries.filter((entry) => !isWide(entry));
    if (thin.length > 0)
        segments.push(sized(restSegment(thin), totalOf(thin)));
    return segments;
}

/**
 * A bar inside a line of a list. The whole bar and the list of parts offer the same choices, so it
 * has no tab stops.
 * @param {Entry[]} entries
 * @param {number} width_ns
 */
function smallBar(entries, width_ns) {
    const render = (/** @type {Entry} */ entry) => Object.assign(partSegment(entry), {tabIndex: -1});
    return element("div", "bar", ...stack(entries, width_ns, render));
}

function showWhole() {
    const parts = currentParts();
    byId("whole").replaceChildren(...stack(parts, totalOf(parts), (entry) => {
        const segment = partSegment(entry);
        segment.append(element("span", "clip", (entry.estimated ? "~" : "") + formatShare(entry)));
        return segment;
    }));
    byId("whole").hidden = parts.length === 0;
    fitNames(byId("whole"));
}

/** With a part chosen, the lanes give its time, and those that have most of it come first. */
function showLanes() {
    const selected = selection();
    const lanes = lanesOf(selected).map(
        (lane) => ({lane, own: sumOf(inChosenPart(lane.tallies), selected)}));
    const longest_ns = lanes[0]?.lane.self_ns;
    lanes.sort((a, b) => b.own.self_ns - a.own.self_ns);
    showPaged(byId("lanes"), lanes, LANES_AT_FIRST, ({lane, own}) => laneRow(
        lane.task, smallBar(partsOf(lane.tallies, selected), longest_ns), formatTime(own.self_ns),
        chosenPart() ? element("span", "muted", ` of ${formatTime(lane.self_ns)}`) : ""));
    byId("lanes").classList.toggle("of-part", chosenPart() !== undefined);
}

function showHint() {
    const span = chosenSpan();
    const parts = currentParts();
    const what = `${formatTime(totalOf(parts))} of ${TIME_NAMES[chosenTime()]}`;
    byId("breakdown-hint").textContent =
        `${what}${span ? ` from ${formatSpan(span)}` : ""}, by ${report.by}. ` +
        (parts.length > 0 ? "Choose one to see who pays for it." : "");
}

function setUpBars() {
    view.follow(FIGURE_KEYS, () => {
        showHint();
        showWhole();
    });
    view.follow([...FIGURE_KEYS, "part", "bars"], showLanes);
    view.follow(["part"], () => {
        for (const segment of document.querySelectorAll(".segment"))
            markSegment(/** @type {HTMLElement} */ (segment));
    });
}

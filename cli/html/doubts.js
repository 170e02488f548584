// The notes on how far the figures can be trusted. The command words those of the whole run, and
// this those of a window.
"use strict";

/** A margin, or a guess, above this part of a time makes it doubtful. */
const DOUBTFUL_PART = 0.1;

/** @type {((time: string) => string)[]} By `enum blur_cause`. */
const BLUR_TEXTS = [
    () => "",
    (time) => `the trace keeps its samples in intervals of up to ${time}.`,
    (time) => `short calls have no times of their own, and are spread evenly over up to ${time}. ` +
        "Lower TTRACE_GRANULARITY, or set TTRACE_SAMPLER=on.",
    (time) => `no sample says when some of the time was spent, so it is spread evenly over ${time}.`,
];

/**
 * Only at the window's edges does it matter that the trace is unsure when time was spent.
 * @param {Span} span
 */
function blurDoubt({first, end}) {
    const {blurs, count} = report.axis;
    const edges = [...first > 0 ? [blurs[first]] : [], ...end < count ? [blurs[end - 1]] : []];
    const [cause, coarsest_ns] = edges.sort((a, b) => b[1] - a[1])[0];
    return cause > 0 && coarsest_ns > DOUBTFUL_PART * (edgeOf(end) - edgeOf(first)) &&
        `This window is too narrow for what was kept: ${BLUR_TEXTS[cause](formatTime(coarsest_ns))}`;
}

function marginDoubt() {
    const [longest] = currentParts();
    return longest && marginOf(longest) > DOUBTFUL_PART * longest.self_ns &&
        `This window holds few samples: ${longest.name} has ${formatSure(longest)}. A wider ` +
        "window gives surer figures.";
}

/** @param {Span} span */
function joinedCellsDoubt({first, end}) {
    const isRough = (/** @type {Tally[]} */ tallies) => {
        const {guessed_ns, self_ns} = sumOf(tallies);
        return guessed_ns > DOUBTFUL_PART * self_ns;
    };
    return [report.paths, report.threads, report.details].some(isRough) &&
        "To stay small, this report keeps its many small figures in longer intervals, so in this " +
        `window they are rough. For exact ones, export with ${spellWindow(edgeOf(first), edgeOf(end))}.`;
}

/**
 * @param {string} id
 * @param {(string | false)[]} notes
 */
function showNotes(id, notes) {
    byId(id).replaceChildren(...notes.flatMap((note) => note ? element("li", "note", note) : []));
}

function setUpNotes() {
    view.follow(["time"], () => {
        const {sentences, has_too_few_samples} = report.notes[chosenTime()];
        showNotes("notes", sentences);
        document.body.classList.toggle("too-few-samples", has_too_few_samples);
    });
    view.follow(FIGURE_KEYS, () => {
        const span = chosenSpan();
        showNotes("doubts", span ? [blurDoubt(span), marginDoubt(), joinedCellsDoubt(span)] : []);
    });
}

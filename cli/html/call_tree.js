// The tree that the flame graph draws. It may be far deeper than the stack, so nothing recurses.
"use strict";

/**
 * @typedef {object} Frame
 * @property {Stack} site
 * @property {number} index In the tree's frames.
 * @property {Func | undefined} func
 * @property {string | undefined} part
 * @property {Frame | undefined} parent
 * @property {Frame[]} children Those that have time, longest first.
 * @property {number} depth
 * @property {Sum} own Its self time and its calls.
 * @property {number} start_ns Its left edge.
 * @property {number} total_ns
 * @property {boolean} matches The search.
 * @property {boolean} holdsMatch It, or a frame below it, matches.
 */

class CallTree {
    /** The tree of the time and the window that are chosen. */
    constructor() {
        /** @type {Frame[]} Parents come first. */
        this.frames = [];
        this.root = this.add(
            undefined, {name: "all", category: NONE, file: "", line: 0, sampled: false, parent: null});
        for (const stack of report.stacks)
            this.add(stack.parent === null ? this.root : this.frames[stack.parent + 1], stack);
        this.measure();
        this.arrange();
    }

    /**
     * @param {Frame | undefined} parent
     * @param {Stack} site
     */
    add(parent, site) {
        const func = parent && functionOf(site);
        /** @type {Frame} */
        const frame = {
            site, index: this.frames.length, func, parent, children: [],
            part: parent && (report.by === "category" ? site.category : func?.part),
            depth: parent ? parent.depth + 1 : 0, own: emptySum(), start_ns: 0, total_ns: 0,
            matches: false, holdsMatch: false,
        };
        this.frames.push(frame);
        return frame;
    }

    measure() {
        const selected = selection();
        for (const tally of report.paths) {
            if (tally.stack !== null)
                addTally(this.frames[tally.stack + 1].own, tally, selected);
        }
        for (const frame of [...this.frames].reverse()) {
            frame.total_ns += frame.own.self_ns;
            if (frame.parent && frame.total_ns > 0) {
                frame.parent.total_ns += frame.total_ns;
                frame.parent.children.push(frame);
            }
        }
    }

    arrange() {
        for (const frame of this.frames) {
            frame.children.sort((a, b) => b.total_ns - a.total_ns || a.index - b.index);
            let start_ns = frame.start_ns;
            for (const child of frame.children) {
                child.start_ns = start_ns;
                start_ns += child.total_ns;
            }
        }
    }

    /** Each function's frames, but for those that start inside an earlier one: that is recursion. */
    outermostFrames() {
        /** @type {Map<Func | undefined, Frame[]>} */
        const found = new Map();
        const pending = [this.root];
        for (let frame; (frame = pending.pop());) {
            const earlier = found.get(frame.func);
            const last = earlier?.[earlier.length - 1];
            if (!last)
                found.set(frame.func, [frame]);
            else if (frame.start_ns >= last.start_ns + last.total_ns)
                earlier.push(frame);
            for (let i = frame.children.length; i-- > 0;)
                pending.push(frame.children[i]);
        }
        return found;
    }

    /**
     * Marks the frames whose names hold the text. Returns them, longest first, and the time in or
     * below them, counted once.
     * @param {string} text
     */
    search(text) {
        const drawable = this.frames.filter((frame) => frame.parent && frame.total_ns > 0);
        const matches = text.trim() ? itemsHolding(drawable, text, ({site}) => [site.name]) : [];
        const matching = new Set(matches);
        const inside = new Set();
        let covered_ns = 0;
        for (const frame of this.frames) {
            frame.matches = frame.holdsMatch = matching.has(frame);
            if (frame.matches || inside.has(frame.parent)) {
                inside.add(frame);
                covered_ns += frame.own.self_ns;
            }
        }
        for (const frame of drawable.reverse()) {
            if (frame.holdsMatch && frame.parent)
                frame.parent.holdsMatch = true;
        }
        return {matches: matches.sort((a, b) => b.total_ns - a.total_ns), covered_ns};
    }
}

const currentTree = perSelection(() => new CallTree());
const outermostFrames = perSelection(() => currentTree().outermostFrames());

/** @param {Frame[]} frames */
function totalOfFrames(frames) {
    return frames.reduce((sum, frame) => sum + frame.total_ns, 0);
}

/**
 * The time in or below a function. NaN for a sampled one, whose callees are not known.
 * @param {Func} func
 */
function totalTimeOf(func) {
    const frames = outermostFrames().get(func) ?? [];
    return func.hasTotal ? totalOfFrames(frames) : NaN;
}

/** A timed scope's wall time over the whole run is exact, whatever was sampled inside it. */
const areTotalsEstimated = perSelection(() => currentParts().some(({estimated}) => estimated) &&
                                            (chosenTime() !== "wall" || Boolean(chosenSpan())));

/**
 * @typedef {object} Box A frame as drawn, or a crowd of siblings that are too thin to tell apart.
 * @property {Frame[]} frames
 * @property {boolean} crowd
 * @property {number} start_ns
 * @property {number} total_ns
 */

/**
 * The boxes of each depth, when `zoomed` fills the width and so do its callers.
 * @param {Frame} zoomed
 * @param {number} thinnest_ns
 */
function layOut(zoomed, thinnest_ns) {
    /** @type {Box[][]} */
    const rows = Array.from({length: zoomed.depth + 1}, () => []);
    for (let frame = /** @type {Frame | undefined} */ (zoomed); frame; frame = frame.parent) {
        rows[frame.depth].push(
            {frames: [frame], crowd: false, start_ns: zoomed.start_ns, total_ns: zoomed.total_ns});
    }
    for (let depth = zoomed.depth;; depth++) {
        const below = rows[depth].flatMap(
            (box) => box.crowd ? [] : childBoxes(box.frames[0], thinnest_ns));
        if (below.length === 0)
            return rows;
        rows.push(below);
    }
}

/**
 * @param {Frame} parent
 * @param {number} thinnest_ns
 */
function childBoxes(parent, thinnest_ns) {
    /**
     * @param {Frame[]} frames
     * @param {boolean} crowd
     * @returns {Box}
     */
    const box = (frames, crowd) =>
        ({frames, crowd, start_ns: frames[0].start_ns, total_ns: totalOfFrames(frames)});
    const wide = parent.children.filter((child) => child.total_ns >= thinnest_ns);
    const boxes = wide.map((child) => box([child], false));
    if (wide.length < parent.children.length)
        boxes.push(box(parent.children.slice(wide.length), true));
    return boxes;
}

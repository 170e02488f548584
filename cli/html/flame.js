// The flame graph. Only the rows in view are in the document, and only frames wide enough to see,
// so its cost does not follow the size of the tree.
"use strict";

const ROW_PX = 22;
const SPARE_ROWS = 4;
const THINNEST_FRAME_PX = 4;
const THINNEST_LABEL_PX = 40;

/** @param {Frame[]} frames */
function nameOf(frames) {
    return frames.length === 1 ? frames[0].site.name : `${formatCount(frames.length)} thin frames`;
}

/** @param {Frame} frame */
function frameFacts(frame) {
    const {site} = frame;
    return [
        `${formatTime(frame.total_ns, site.sampled)} (${formatShare(frame.total_ns)})`,
        site.calls !== null && `self ${formatSelf(site)}`,
        site.calls !== null && formatCounted(site.calls, "call"),
        site.sampled && "estimated from samples",
        site.category !== NONE && `in ${site.category}`,
        formatPlace(site),
    ].filter(Boolean).join(" · ");
}

class FlameGraph {
    constructor() {
        this.tree = new CallTree();
        this.view = byId("flame");
        this.zoomed = this.tree.root;
        /** Where the keyboard is. */
        this.current = this.tree.root;
        /** @type {Box[][]} */
        this.rows = [];
        this.width_px = 0;
        this.searching = false;
        /** @type {WeakMap<EventTarget, Box>} */
        this.boxes = new WeakMap();
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.zoomed = frame;
        inputById("flame-reset").disabled = frame === this.tree.root;
        this.arrange();
        this.moveTo(frame);
    }

    arrange() {
        this.width_px = this.view.clientWidth;
        this.rows = layOut(this.zoomed, this.zoomed.total_ns * THINNEST_FRAME_PX / this.width_px);
        byId("frames").style.height = `${this.rows.length * ROW_PX}px`;
    }

    /** @param {Frame} frame */
    moveTo(frame) {
        this.current = frame;
        const top = (frame.depth - 1) * ROW_PX;
        const bottom = (frame.depth + SPARE_ROWS) * ROW_PX - this.view.clientHeight;
        this.view.scrollTop = Math.min(top, Math.max(this.view.scrollTop, bottom));
        this.draw();
        this.describe([frame]);
    }

    /**
     * Goes to a frame, and zooms out or in if it is not drawn on its own.
     * @param {Frame | undefined} frame
     */
    visit(frame) {
        if (!frame)
            return;
        if (this.rows[frame.depth]?.some((box) => !box.crowd && box.frames[0] === frame))
            this.moveTo(frame);
        else
            this.zoom(frame);
    }

    draw() {
        const first = Math.floor(this.view.scrollTop / ROW_PX);
        const last = first + Math.ceil(this.view.clientHeight / ROW_PX);
        const boxes = this.rows.slice(Math.max(0, first - SPARE_ROWS), last + SPARE_ROWS).flat();
        const drawn = document.createDocumentFragment();
        boxes.forEach((box) => drawn.append(this.render(box)));
        byId("frames").replaceChildren(drawn);
    }

    /** @param {Box} box */
    render(box) {
        const frame = box.frames[0];
        const width = percentOf(box.total_ns, this.zoomed.total_ns) || 100;
        const left = percentOf(box.start_ns - this.zoomed.start_ns, this.zoomed.total_ns);
        const part = box.frames.every(({part}) => part === frame.part) ? frame.part : undefined;
        const made = element("div", `frame ${colourOf(part)} ${this.classesOf(box)}`);
        if (width * this.width_px >= 100 * THINNEST_LABEL_PX)
            made.textContent = (frame.site.sampled ? "~" : "") + nameOf(box.frames);
        made.style.cssText =
            `top:${frame.depth * ROW_PX}px;height:${ROW_PX}px;left:${left}%;width:${width}%`;
        this.boxes.set(made, box);
        return made;
    }

    /** @param {Box} box */
    classesOf({frames, crowd}) {
        const frame = frames[0];
        const match = crowd ? frames.some((each) => each.holdsMatch) : frame.matches;
        const faded = this.searching ? !match : frames.every((each) => choice.excludes(each.part));
        return [
            crowd && "crowd",
            frame.site.sampled && "sampled",
            match && "match",
            faded && "faded",
            !match && frame.depth < this.zoomed.depth && "above",
            !crowd && frame === this.current && "current",
        ].filter(Boolean).join(" ");
    }

    /** @param {Frame[]} frames */
    describe(frames) {
        const total_ns = frames.reduce((sum, frame) => sum + frame.total_ns, 0);
        const facts = frames.length === 1 ? frameFacts(frames[0]) : formatTime(total_ns);
        byId("flame-status").replaceChildren(element("b", "code", nameOf(frames)), " ",
                                             element("span", "muted", facts));
    }

    /** @param {number} step */
    sibling(step) {
        const siblings = this.current.parent?.children ?? [];
        return siblings[siblings.indexOf(this.current) + step];
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        /** @type {Record<string, (() => void) | undefined>} */
        const actions = {
            "ArrowUp": () => this.visit(this.current.parent),
            "ArrowDown": () => this.visit(this.current.children[0]),
            "ArrowLeft": () => this.visit(this.sibling(-1)),
            "ArrowRight": () => this.visit(this.sibling(1)),
            "Enter": () => this.zoom(this.current),
            " ": () => this.zoom(this.current),
            "Escape": () => this.zoom(this.tree.root),
        };
        const action = actions[event.key];
        if (action && !event.altKey && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            action();
        }
    }

    /**
     * @param {"click" | "mouseover"} type
     * @param {(box: Box) => void} action
     */
    onBox(type, action) {
        this.view.addEventListener(type, ({target}) => {
            const box = target && this.boxes.get(target);
            if (box)
                action(box);
        });
    }

    listen() {
        const {view} = this;
        view.addEventListener("keydown", (event) => this.onKey(event));
        this.onBox("click", (box) => this.zoom(box.frames[0]));
        this.onBox("mouseover", (box) => this.describe(box.frames));
        view.addEventListener("mouseleave", () => this.describe([this.current]));
        view.addEventListener("scroll", () => this.draw());
        byId("flame-reset").addEventListener("click", () => {
            this.zoom(this.tree.root);
            view.focus({preventScroll: true});
        });
        window.addEventListener("resize", () => {
            this.arrange();
            this.draw();
        });
    }
}

/** @param {FlameGraph} graph */
function setUpFlameSearch(graph) {
    const input = inputById("flame-search");
    /** @type {Frame[]} */
    let matches = [];
    let next = 0;

    input.addEventListener("input", () => {
        const found = graph.tree.search(input.value);
        matches = found.matches;
        next = 0;
        graph.searching = input.value !== "";
        const count = formatCounted(matches.length, "match", "matches");
        byId("flame-matches").textContent =
            graph.searching ? `${count}, ${formatShare(found.covered_ns)}` : "";
        graph.draw();
    });
    input.addEventListener("keydown", (event) => {
        if (event.key === "Enter" && matches.length > 0)
            graph.zoom(matches[next++ % matches.length]);
    });
}

function setUpFlameGraph() {
    const graph = new FlameGraph();
    graph.zoom(graph.tree.root);
    graph.listen();
    setUpFlameSearch(graph);
    choice.listeners.push(() => graph.draw());
}

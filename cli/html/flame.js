// The flame graph. Only the rows in view are in the document, and only frames wide enough to see,
// so its cost does not follow the size of the tree.
"use strict";

const ROW_PX = 22;
const SPARE_ROWS = 4;
const THINNEST_FRAME_PX = 4;
const THINNEST_LABEL_PX = 48;
const LABEL_MARGIN_PX = 8;

/** @param {Frame[]} frames */
function nameOf(frames) {
    return frames.length === 1 ? frames[0].site.name : `${formatCount(frames.length)} thin frames`;
}

/**
 * @param {Frame} frame
 * @param {number} whole_ns
 */
function frameFacts({site, own, total_ns, parent}, whole_ns) {
    const hasSelf = parent && !site.sampled;
    const isEstimate = site.sampled || areTotalsEstimated();
    return [
        `${formatTime(total_ns, isEstimate)} (${formatFraction(total_ns, whole_ns)})`,
        hasSelf && `self ${formatSure(own)}`,
        own.calls > 0 && formatCounted(own.calls, "call"),
        site.sampled && "estimated from samples",
        site.category !== NONE && `in ${site.category}`,
        formatPlace(site),
    ].filter(Boolean).join(" · ");
}

/** @param {Frame} frame */
function zoomTo(frame) {
    view.change({zoom: frame.parent ? String(frame.index) : ""});
}

class FlameGraph {
    constructor() {
        this.tree = currentTree();
        this.port = byId("flame");
        this.zoomed = this.tree.root;
        /** Where the keyboard is. */
        this.current = this.tree.root;
        /** @type {Box[][]} */
        this.rows = [];
        this.width_px = 0;
        this.font = fontOf(byId("frames"));
        /** @type {WeakMap<EventTarget, Box>} */
        this.boxes = new WeakMap();
    }

    /** Draws the view's figures and zoom. A frame with no time in the window gives way to a caller. */
    update() {
        this.tree = currentTree();
        let frame = this.tree.frames[Number(view.now.zoom)] ?? this.tree.root;
        while (frame.total_ns === 0 && frame.parent)
            frame = frame.parent;
        this.zoomed = frame;
        inputById("flame-reset").disabled = frame === this.tree.root;
        this.arrange();
        this.moveTo(frame);
    }

    arrange() {
        this.width_px = this.port.clientWidth;
        this.rows = layOut(this.zoomed, this.zoomed.total_ns * THINNEST_FRAME_PX / this.width_px);
        byId("frames").style.height = `${this.rows.length * ROW_PX}px`;
    }

    /** @param {Frame} frame */
    moveTo(frame) {
        this.current = frame;
        const top = (frame.depth - 1) * ROW_PX;
        const bottom = (frame.depth + SPARE_ROWS) * ROW_PX - this.port.clientHeight;
        this.port.scrollTop = Math.min(top, Math.max(this.port.scrollTop, bottom));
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
            zoomTo(frame);
        this.reveal();
    }

    /** Scrolls the page to the current frame, and to the line that describes it if both fit. */
    reveal() {
        byId("flame-status").scrollIntoView({block: "nearest"});
        this.port.querySelector(".current")?.scrollIntoView({block: "nearest"});
    }

    draw() {
        const first = Math.floor(this.port.scrollTop / ROW_PX);
        const last = first + Math.ceil(this.port.clientHeight / ROW_PX);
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
        const width_px = width * this.width_px / 100;
        if (width_px >= THINNEST_LABEL_PX) {
            const mark = frame.site.sampled ? "~" : "";
            const room_px = width_px - LABEL_MARGIN_PX * (1 + mark.length);
            made.textContent = mark + fitted(nameOf(box.frames), room_px, this.font);
        }
        made.style.cssText =
            `top:${frame.depth * ROW_PX}px;height:${ROW_PX}px;left:${left}%;width:${width}%`;
        this.boxes.set(made, box);
        return made;
    }

    /** @param {Box} box */
    classesOf({frames, crowd}) {
        const frame = frames[0];
        const match = crowd ? frames.some((each) => each.holdsMatch) : frame.matches;
        const faded = view.now.search.trim() ? !match : frames.every(({part}) => isPassedOver(part));
        return [
            crowd && "crowd",
            frame.site.sampled && "sampled",
            match && "match",
            !crowd && frame.func && frame.func === chosenFunction() && "chosen",
            faded && "faded",
            !match && frame.depth < this.zoomed.depth && "above",
            !crowd && frame === this.current && "current",
        ].filter(Boolean).join(" ");
    }

    /** @param {Frame[]} frames */
    describe(frames) {
        const facts = frames.length === 1 ? frameFacts(frames[0], this.tree.root.total_ns)
                                          : formatTime(totalOfFrames(frames));
        byId("flame-status").replaceChildren(element("b", "code", nameOf(frames)), " ",
                                             element("span", "muted", facts));
        inputById("flame-payers").disabled = !this.current.func;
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
            "Enter": () => zoomTo(this.current),
            " ": () => zoomTo(this.current),
        };
        const action = actions[event.key];
        if (action && !event.altKey && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            action();
        }
    }

    /**
     * @param {"click" | "mousemove"} type
     * @param {(box: Box) => void} action
     */
    onBox(type, action) {
        this.port.addEventListener(type, ({target}) => {
            const box = target && this.boxes.get(target);
            if (box)
                action(box);
        });
    }

    listen() {
        const {port} = this;
        port.addEventListener("keydown", (event) => this.onKey(event));
        this.onBox("click", (box) => zoomTo(box.frames[0]));
        // Not mouseover, which a pointer at rest gets too, whenever a key redraws what is under it.
        this.onBox("mousemove", (box) => this.describe(box.frames));
        port.addEventListener("mouseleave", () => this.describe([this.current]));
        port.addEventListener("scroll", () => this.draw());
        byId("flame-reset").addEventListener("click", () => {
            zoomTo(this.tree.root);
            port.focus({preventScroll: true});
        });
        byId("flame-payers").addEventListener("click", () => {
            if (this.current.func)
                toggleFunction(this.current.func);
        });
        window.addEventListener("resize", () => {
            this.arrange();
            this.draw();
        });
    }
}

function setUpFlameGraph() {
    const graph = new FlameGraph();
    graph.listen();
    view.follow([...FIGURE_KEYS, "zoom"], () => graph.update());
    view.follow(["part", "function", "file"], () => graph.draw());
    return graph;
}

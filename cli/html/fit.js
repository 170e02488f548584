// Fits names into the room that the layout gives them, and shows a cut one whole on focus.
"use strict";

const RULER = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d"));

const NARROW_NAME = "x".repeat(20);

/** @param {Element} target */
function fontOf(target) {
    const {fontStyle, fontWeight, fontSize, fontFamily} = getComputedStyle(target);
    return `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
}

/**
 * @param {string} name
 * @param {number} width_px
 * @param {string} font
 */
function fitted(name, width_px, font) {
    RULER.font = font;
    const fits = (/** @type {string} */ text) => RULER.measureText(text).width <= width_px;
    return (fits(NARROW_NAME) ? shortenName : shortenNameHard)(name, fits);
}

/**
 * An element for a name, which fitNames() cuts. Its width must not depend on its text.
 * @param {string} name
 */
function nameElement(name, classes = "") {
    const made = document.createElement("span");
    made.className = `name ${classes}`;
    made.textContent = made.title = made.dataset.name = name;
    return made;
}

/** @param {ParentNode} within */
function fitNames(within) {
    const names = /** @type {HTMLElement[]} */ ([...within.querySelectorAll(".name")]);
    // Measuring all before changing any takes one layout, and not one for each.
    const rooms = names.map((each) => ({width_px: each.clientWidth - 1, font: fontOf(each)}));
    names.forEach((each, index) => {
        const {width_px, font} = rooms[index];
        const whole = each.dataset.name ?? "";
        const text = width_px > 0 ? fitted(whole, width_px, font) : whole;
        each.textContent = text;
        each.classList.toggle("cut", text !== whole);
        if (text !== whole && !each.closest("button"))
            each.tabIndex = 0;
        else
            each.removeAttribute("tabindex");
    });
}

/**
 * @param {HTMLElement} tip
 * @param {Element} focused
 */
function showWholeName(tip, focused) {
    const cut = focused.matches("button:focus-visible") ? focused.querySelector(".cut") : focused;
    tip.hidden = !cut?.matches(".cut");
    if (!(cut instanceof HTMLElement) || tip.hidden)
        return;
    tip.textContent = cut.dataset.name ?? "";
    tip.style.left = "0";
    const {left, top} = cut.getBoundingClientRect();
    const room_px = document.documentElement.clientWidth - tip.offsetWidth;
    tip.style.left = `${Math.max(0, Math.min(left, room_px))}px`;
    tip.style.top = `${scrollY + top - tip.offsetHeight - 4}px`;
}

/** @param {HTMLElement} tip */
function setUpNames(tip) {
    window.addEventListener("resize", () => fitNames(document));
    document.addEventListener("focusin", ({target}) => {
        showWholeName(tip, /** @type {Element} */ (target));
    });
    document.addEventListener("focusout", () => tip.hidden = true);
    view.follow(VIEW_KEYS, () => tip.hidden = true);
}

// Dragging a cow with a mouse, a pen or a finger.

/** In pixels. A press that moves less is a click. */
const SLACK = 6;

/**
 * @param {HTMLElement} area holds the `.draggable` elements: cows in hand, and points with a cow
 * @param {(from: string | null) => void} lift gets the point, or null for the hand
 * @param {(to: string) => void} drop
 */
export function watchDrags(area, lift, drop) {
  area.addEventListener("pointerdown", (down) => {
    const handle = down.target instanceof Element ? down.target.closest(".draggable") : null;
    const cow = handle?.querySelector(".cow") ?? handle;
    if (!(handle instanceof HTMLElement && cow instanceof HTMLElement) || down.button !== 0) return;

    const drag = new AbortController();
    let isLifted = false;

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!isLifted && Math.hypot(right, below) < SLACK) return;
      if (!isLifted) lift(handle.dataset.point ?? null);
      isLifted = true;
      cow.classList.add("dragged");
      cow.style.translate = `${right}px ${below}px`;
    };

    /** @param {PointerEvent} event */
    const release = (event) => {
      const under = document.elementFromPoint(event.clientX, event.clientY)?.closest(".point");
      drag.abort();
      cow.classList.remove("dragged");
      cow.style.translate = "";
      const to = under instanceof HTMLElement && under !== handle && under.dataset.point;
      if (isLifted && event.type === "pointerup" && to) drop(to);
    };

    addEventListener("pointermove", follow, { signal: drag.signal });
    addEventListener("pointerup", release, { signal: drag.signal });
    addEventListener("pointercancel", release, { signal: drag.signal });
  });
}

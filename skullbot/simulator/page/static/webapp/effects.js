// @ts-check
// The animation of a message effect.

const PARTICLE_COUNT = 14;
const DURATION_MS = 1600;

/**
 * Scatters copies of emoji from anchor, unless the user prefers reduced motion.
 * @param {HTMLElement} anchor
 * @param {string} emoji
 */
export function playEffect(anchor, emoji) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (let index = 0; index < PARTICLE_COUNT; index++) {
    const particle = document.createElement("span");
    particle.className = "effect-particle";
    particle.ariaHidden = "true";
    particle.textContent = emoji;
    anchor.append(particle);
    const offset = `${40 - 260 * Math.random()}px ${-40 - 240 * Math.random()}px`;
    const keyframes = { translate: ["0 0", offset], scale: [0.5, 2], opacity: [1, 1, 0] };
    const animation = particle.animate(keyframes, { duration: DURATION_MS, easing: "ease-out" });
    animation.onfinish = () => particle.remove();
  }
}

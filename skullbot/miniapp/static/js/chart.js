// A line chart of values by round.

import { createElement, createSvgElement } from "./dom.js";

/** @import { Chart } from "./protocol.js" */

const PLOT = { left: 38, top: 14, width: 270, height: 116 };
const MAX_X_LABEL_COUNT = 10;

/** @param {Chart} chart */
export function createChart({ x_labels, series, max_value, unit = "", y_labels }) {
  /** @param {number} index */
  const getX = (index) => PLOT.left + (PLOT.width * index) / Math.max(1, x_labels.length - 1);
  /** @param {number} value */
  const getY = (value) => PLOT.top + PLOT.height * (1 - value / (max_value || 1));

  /** @param {number} value */
  const formatValue = (value) => y_labels?.[value] ?? `${Math.round(value)}${unit}`;
  // Words do not fit in the margin, so they are above their grid lines.
  const yLabelPosition = y_labels ? { x: 0, dy: -3 } : { x: 32, dy: 3, "text-anchor": "end" };
  const gridLeft = y_labels ? 0 : PLOT.left;

  const yAxis = [0, max_value / 2, max_value].flatMap((value) => [
    createSvgElement("path", {
      class: "grid",
      d: `M${gridLeft} ${getY(value)}H${PLOT.left + PLOT.width}`,
    }),
    createSvgElement("text", { ...yLabelPosition, y: getY(value) }, formatValue(value)),
  ]);
  const labelStep = Math.ceil(x_labels.length / MAX_X_LABEL_COUNT);
  const xAxis = x_labels.map(
    (label, index) =>
      index % labelStep === 0 &&
      createSvgElement("text", { x: getX(index), y: 147, "text-anchor": "middle" }, label),
  );
  const lines = series.map(({ values, gang, marked_indexes = [] }) => {
    const points = values.map((value, index) => `${getX(index)},${getY(value)}`).join(" ");
    const baseline = `${getX(values.length - 1)},${getY(0)} ${getX(0)},${getY(0)}`;
    return createSvgElement(
      "g",
      { class: "series", "data-gang": gang },
      series.length === 1 && createSvgElement("polygon", { points: `${points} ${baseline}` }),
      createSvgElement("polyline", { points }),
      ...marked_indexes.map((index) =>
        createSvgElement("circle", { cx: getX(index), cy: getY(values[index] ?? 0), r: 4.5 }),
      ),
    );
  });
  const description = series
    .map(({ label, values }) => {
      const pairs = values.map((value, index) => `${x_labels[index]}: ${formatValue(value)}`);
      return `${label}. ${pairs.join(", ")}`;
    })
    .join(". ");
  const attributes = { viewBox: "0 0 320 152", role: "img", "aria-label": description };
  const legend = series.map(({ label, gang }) =>
    createElement("bdi", { "data-gang": gang }, label),
  );
  return createElement(
    "figure",
    "chart",
    createSvgElement("svg", attributes, ...yAxis, ...xAxis, ...lines),
    createElement("figcaption", {}, ...legend),
  );
}

// Positions 1 to 12 seats around a rectangle, with the largest mats that do not overlap.

/**
 * @typedef {{x: number, y: number}} Point Pixels from the centre of the table.
 * @typedef {{width: number, height: number}} Size
 * @typedef {{matSize: number, seatSize: Size, centerWidth: number, points: Point[]}} Layout
 */

const MIN_MAT_SIZE = 26;
const MAX_MAT_SIZE = 104;
const MAX_GRID_MAT_SIZE = 42;
const LABEL_HEIGHT = 31;
const SAMPLE_COUNT = 360;
const MIN_CENTER = { width: 168, height: 140 };
const MAX_CENTER_WIDTH = 300;
/** Of the perimeter. With a third, the far end of a three-seat table would be empty. */
const THREE_SEAT_FRACTION = 0.385;
/** Superellipse exponents, from an oval to nearly a rectangle. */
const EXPONENTS = [2.6, 3.5, 5, 16];
/** bottomCount is odd, so that the viewer's seat is centred. */
const GRID_ROW_COUNTS = [3, 5].flatMap((bottomCount) =>
  [2, 3, 4, 5].map((topCount) => ({ bottomCount, topCount })),
);

/**
 * Returns seatCount points on a superellipse, clockwise from the bottom. They are equidistant in
 * the Chebyshev metric scaled by seatSize, in which two seats overlap at a distance below 1.
 * @param {number} seatCount
 * @param {Size} area
 * @param {Size} seatSize
 * @param {number} exponent
 */
function distributePoints(seatCount, area, seatSize, exponent) {
  const radiusX = (area.width - seatSize.width) / 2 - 2;
  const radiusY = (area.height - seatSize.height) / 2;
  let previous = { x: 0, y: radiusY };
  let length = 0;
  const samples = Array.from({ length: SAMPLE_COUNT + 1 }, (_, index) => {
    const angle = (2 * Math.PI * index) / SAMPLE_COUNT;
    const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
    const scale = (Math.abs(sine) ** exponent + Math.abs(cosine) ** exponent) ** (-1 / exponent);
    const point = { x: -sine * scale * radiusX, y: cosine * scale * radiusY };
    length += getDistance(previous, point, seatSize);
    previous = point;
    return { ...point, length };
  });
  return Array.from({ length: seatCount }, (_, index) => {
    // The right side mirrors the left, so that sampling error cannot make them differ.
    const leftIndex = Math.min(index, seatCount - index);
    const fraction = seatCount === 3 ? leftIndex * THREE_SEAT_FRACTION : leftIndex / seatCount;
    const target = length * fraction - 1e-6;
    const { x, y } = samples.find((sample) => sample.length >= target) ?? previous;
    return { x: index === leftIndex ? x : -x, y };
  });
}

/**
 * @param {Point} first
 * @param {Point} second
 * @param {Size} unit
 */
function getDistance(first, second, unit) {
  const distanceX = Math.abs(first.x - second.x) / unit.width;
  return Math.max(distanceX, Math.abs(first.y - second.y) / unit.height);
}

/**
 * Returns every arrangement in a top row, a bottom row and two columns, clockwise from the bottom.
 * These use the corners, so they fit areas that are too small for a superellipse.
 * @param {number} seatCount
 * @param {Size} area
 * @param {Size} seatSize
 */
function listGridArrangements(seatCount, area, seatSize) {
  const radiusX = (area.width - seatSize.width) / 2;
  const radiusY = (area.height - seatSize.height) / 2;
  /**
   * @param {number} count
   * @param {number} radius
   * @returns {number[]} Evenly spaced values from -radius to radius.
   */
  const spread = (count, radius) =>
    Array.from({ length: count }, (_, index) =>
      count > 1 ? radius * ((2 * index) / (count - 1) - 1) : 0,
    );
  return GRID_ROW_COUNTS.flatMap(({ bottomCount, topCount }) => {
    const columnCount = (seatCount - bottomCount - topCount) / 2;
    if (columnCount < 0 || !Number.isInteger(columnCount)) return [];
    const columnYs = spread(columnCount + 2, radiusY).slice(1, -1);
    const points = [
      ...spread(bottomCount, radiusX).map((x) => ({ x: -x, y: radiusY })),
      ...columnYs.map((y) => ({ x: -radiusX, y: -y })),
      ...spread(topCount, radiusX).map((x) => ({ x, y: -radiusY })),
      ...columnYs.map((y) => ({ x: radiusX, y })),
    ];
    const firstIndex = (bottomCount - 1) / 2;
    return [[...points.slice(firstIndex), ...points.slice(0, firstIndex)]];
  });
}

/**
 * Returns the height that is free between the seats above and below the centre.
 * @param {Layout} layout
 * @param {Size} area
 */
export function getCenterHeight({ seatSize, centerWidth, points }, area) {
  const heights = points
    .filter(({ x }) => 2 * Math.abs(x) < centerWidth + seatSize.width * 0.7)
    .map(({ y }) => 2 * Math.abs(y) - seatSize.height)
    .filter((height) => height > 0);
  return Math.min(area.height * 0.8, ...heights);
}

/**
 * If nothing fits area, returns the last candidate at MIN_MAT_SIZE.
 * @param {number} seatCount
 * @param {Size} area
 * @returns {Layout}
 */
export function computeLayout(seatCount, area) {
  const largestMatSize = Math.min(MAX_MAT_SIZE, area.width / 4.2, area.height / 5.2);
  const minCenterWidth = Math.min(MIN_CENTER.width, area.width * 0.52);
  const minCenterHeight = Math.min(MIN_CENTER.height, area.height * 0.3);
  for (let matSize = Math.floor(largestMatSize); ; matSize -= 2) {
    const seatSize = { width: Math.max(60, matSize + 22), height: matSize + LABEL_HEIGHT + 6 };
    const candidates = [
      ...EXPONENTS.map((exponent) => distributePoints(seatCount, area, seatSize, exponent)),
      ...(matSize <= MAX_GRID_MAT_SIZE ? listGridArrangements(seatCount, area, seatSize) : []),
    ];
    for (const points of candidates) {
      const sideWidths = points
        .filter(({ y }) => 2 * Math.abs(y) < minCenterHeight + seatSize.height)
        .map(({ x }) => 2 * Math.abs(x) - seatSize.width);
      const centerWidth = Math.min(MAX_CENTER_WIDTH, area.width * 0.64, ...sideWidths);
      const hasOverlap = points.some((point, index) =>
        points.slice(index + 1).some((other) => getDistance(point, other, seatSize) < 1),
      );
      const isLastCandidate = matSize <= MIN_MAT_SIZE && points === candidates.at(-1);
      if (isLastCandidate || (!hasOverlap && centerWidth >= minCenterWidth)) {
        return { matSize, seatSize, centerWidth: Math.max(centerWidth, minCenterWidth), points };
      }
    }
  }
}

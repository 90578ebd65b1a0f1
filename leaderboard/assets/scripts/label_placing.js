// Where to put the names of points so that none covers another. All in pixels, from the top left.

const LABEL_SIZE = 12;
const DIRECTIONS = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];
const REACHES = [5, 20, 36, 54, 74];
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text) {
  ruler.font = `${LABEL_SIZE}px ${FONT}`;
  return ruler.measureText(text).width;
}

const boxAround = (x, y, width, height) => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// For each point, its label's centre relative to it, or nothing where there is no room. Earlier points choose first.
// A label that is far from its point, or near another, is to have a line to its own.
function placeLabels(points, area) {
  const dots = points.map(({ x, y }) => boxAround(x, y, 10, 10));
  const taken = [...dots];
  return points.map(({ x, y, text }, index) => {
    const [width, height] = [textWidth(text) + 4, LABEL_SIZE + 3];
    for (const reach of REACHES) {
      for (const [across, down] of DIRECTIONS) {
        const [dx, dy] = [across * (reach + width / 2), down * (reach + height / 2)];
        const box = boxAround(x + dx, y + dy, width, height);
        const isInside =
          box.left >= 0 && box.top >= 0 && box.right <= area.width && box.bottom <= area.height;
        const surroundings = boxAround(x + dx, y + dy, width + 12, height + 12);
        const isFar = reach > REACHES[0];
        const isAmbiguous =
          !isFar && dots.some((dot, other) => other !== index && overlap(surroundings, dot));
        if (isInside && !isAmbiguous && !taken.some((other) => overlap(box, other))) {
          taken.push(box);
          return { dx, dy, isFar };
        }
      }
    }
    return undefined;
  });
}

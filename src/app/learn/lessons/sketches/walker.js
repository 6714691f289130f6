// One noise is read in two places, for x and for y.
const SEED = 3;
const STEP = 0.02; // how far t moves in one frame
const OFFSET = 20; // how far apart the two readings are
let t = 0;

function setup() {
  createCanvas(400, 400);
  noiseSeed(SEED);
  background(240);
  noStroke();
}

function draw() {
  background(240, 8); // A thin wash lets the trail fade.
  const x = noise(t) * width;
  const y = noise(t + OFFSET) * height;
  fill(230, 90, 40);
  circle(x, y, 12);
  t += STEP;
}

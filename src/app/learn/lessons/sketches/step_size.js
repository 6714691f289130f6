// Each frame reads the noise one step further on.
// The small dots are the earlier readings.
const SEED = 3;
const STEP = 0.02; // Try 0.002, and then 2.
let t = 0;

function setup() {
  createCanvas(600, 300);
  noiseSeed(SEED);
  noStroke();
}

function draw() {
  background(240);
  fill(30);
  for (let age = 1; age < 60; age++) {
    circle(570 - 9 * age, noise(100 + t - age * STEP) * height, 5);
  }
  fill(230, 90, 40);
  circle(570, noise(100 + t) * height, 24);
  t += STEP;
}

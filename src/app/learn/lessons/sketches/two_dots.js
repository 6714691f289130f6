// One dot is moved by random(), and one by noise().
const SEED = 3;
const STEP = 0.02; // how far t moves in one frame
let t = 0;

function setup() {
  createCanvas(300, 400);
  randomSeed(SEED);
  noiseSeed(SEED);
}

function draw() {
  background(240);
  fill(30);
  circle(100, random() * height, 30);
  fill(230, 90, 40);
  circle(200, noise(t) * height, 30);
  t += STEP;
}

// The upper dot is moved by random(), and the lower one by noise().
const SEED = 3;
const STEP = 0.02; // how far t moves in one frame
let t = 0;

function setup() {
  createCanvas(600, 200);
  randomSeed(SEED);
  noiseSeed(SEED);
}

function draw() {
  background(240);
  fill(30);
  circle(random() * width, 60, 30);
  fill(230, 90, 40);
  circle(noise(t) * width, 140, 30);
  t += STEP;
}

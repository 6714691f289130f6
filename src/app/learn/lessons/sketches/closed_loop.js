// The walk goes round a circle in the noise,
// so it ends where it began.
const SEED = 3;
const RADIUS = 1; // of the circle in the noise
const FRAMES = 240; // in one loop

function setup() {
  createCanvas(400, 400);
  noiseSeed(SEED);
}

function draw() {
  background(240);
  translate(width / 2, height / 2);
  noFill();
  strokeWeight(3);
  beginShape();
  for (let degrees = 0; degrees < 360; degrees++) {
    vertex(...pointAt(radians(degrees)));
  }
  endShape(CLOSE);
  fill(230, 90, 40);
  circle(...pointAt((TWO_PI * frameCount) / FRAMES), 20);
}

function pointAt(angle) {
  // p5 mirrors its noise at 0, so we keep away from 0.
  const x = 10 + RADIUS * cos(angle);
  const y = 10 + RADIUS * sin(angle);
  const r = 60 + 130 * noise(x, y);
  return [r * cos(angle), r * sin(angle)];
}

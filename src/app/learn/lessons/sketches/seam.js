// The radius follows a straight walk through the noise,
// so the two ends don't meet.
const SEED = 3;
const RADIUS = 1; // The walk is 2 * PI * RADIUS long.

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
  for (let degrees = 0; degrees <= 360; degrees++) {
    const angle = radians(degrees);
    const r = 60 + 130 * noise(RADIUS * angle);
    vertex(r * cos(angle), r * sin(angle));
  }
  endShape();
}

// Puts plain.glsl and rock.glsl into the standard material of three.js, and prints their values at (0.3, 0.2, 0.1).

const { readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { chromium } = require("playwright-core");

async function draw(noises) {
  const THREE = await import("/three.module.js");
  const renderer = new THREE.WebGLRenderer();
  renderer.debug.onShaderError = (gl, _program, _vertex, fragment) => {
    throw new Error(gl.getShaderInfoLog(fragment));
  };
  const material = new THREE.MeshStandardMaterial();
  material.onBeforeCompile = (shader) => {
    shader.uniforms.rock_SEED = { value: 7 };
    const values = "gl_FragColor = vec4(noisefield(0.3, 0.2, 0.1), rock_noisefield(0.3, 0.2, 0.1), 0.0, 1.0);";
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${noises}\nvoid main() {`)
      .replace("#include <dithering_fragment>", values);
  };
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(9, 9), material), new THREE.DirectionalLight());
  const camera = new THREE.PerspectiveCamera().translateZ(1);
  const target = new THREE.WebGLRenderTarget(1, 1, { type: THREE.FloatType });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const pixel = new Float32Array(4);
  renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel);
  return `${pixel[0]} ${pixel[1]}`;
}

(async () => {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--enable-unsafe-swiftshader"] });
  try {
    const page = await browser.newPage();
    // Every request is answered from the package's folder, so nothing reaches a network.
    await page.route("**/*", (route) => {
      const name = new URL(route.request().url()).pathname;
      if (name === "/") return route.fulfill({ contentType: "text/html", body: "" });
      return route.fulfill({ path: join(dirname(require.resolve("three")), name) });
    });
    await page.goto("http://localhost/");
    console.log(await page.evaluate(draw, readFileSync("plain.glsl", "utf8") + readFileSync("rock.glsl", "utf8")));
  } finally {
    await browser.close();
  }
})();

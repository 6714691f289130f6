// The camera, as the engine's model/land/camera.rs defines it.

uniform vec3 eye;
uniform vec3 forward;
// The vectors across the picture's width and down its height, at a distance of 1.
uniform vec3 rightward;
uniform vec3 downward;
// The depth of the near clipping plane. There is no far one.
uniform float nearest;
// The distance at which the land has faded away.
uniform float farthest;

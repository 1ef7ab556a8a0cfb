// Places are in cells, and `eye` turns them into the screen's -1 to 1.

const COMMON = `#version 300 es
precision highp float;
uniform vec4 eye;  // The middle, and the screen's half size.
vec4 onScreen(vec2 place) { return vec4((place - eye.xy) / eye.zw, 0, 1); }
`;

const PAINT = `#version 300 es
precision highp float;
uniform vec4 colour;
uniform sampler2D palette;
uniform bool shaded;
out vec4 pixel;
vec3 colourOf(float shade) { return shaded ? texelFetch(palette, ivec2(shade + 0.5, 0), 0).rgb : colour.rgb; }
`;

/** A rectangle of tiles: the ground, a field or a density. */
export const TILES = {
  vertex: `${COMMON}
uniform vec4 box;
uniform vec2 mapSize;
out vec2 spot;
void main() {
  vec2 place = min(mix(box.xy, box.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1)), mapSize);
  spot = (place - box.xy) / (box.zw - box.xy);
  gl_Position = onScreen(place);
}`,
  fragment: `${PAINT}
uniform sampler2D strengths;
uniform sampler2D shades;
uniform vec2 response;  // The strengths that show not at all, and fully.
uniform float crispness;
uniform int block;
in vec2 spot;
void main() {
  vec2 size = vec2(textureSize(strengths, 0));
  vec2 tile = spot * size - 0.5;
  vec2 blend = clamp((fract(tile) - 0.5) * crispness + 0.5, 0.0, 1.0);
  float strength = texture(strengths, (floor(tile) + blend + 0.5) / size).r;
  float alpha = colour.a * clamp((strength - response.x) / (response.y - response.x), 0.0, 1.0);
  float shade = shaded ? texelFetch(shades, ivec2(spot * size) / block, 0).r * 255.0 : 0.0;
  pixel = vec4(colourOf(shade), 1) * (shade > 254.5 ? 0.0 : alpha);
}`,
};

export const EDGES = {
  vertex: `${COMMON}
uniform vec2 mapSize;
layout(location = 0) in vec2 end;
void main() { gl_Position = onScreen(end * mapSize); }`,
  fragment: `${PAINT}
void main() { pixel = vec4(colour.rgb, 1) * colour.a; }`,
};

export const ACTORS = {
  vertex: `${COMMON}
uniform float progress;
uniform float radius;
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in float ownShade;
out vec2 spot;
flat out float shade;
void main() {
  vec3 pose = mix(from, to, progress);
  spot = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * 1.4;
  shade = ownShade;
  gl_Position = onScreen(pose.xy + radius * mat2(cos(pose.z), sin(pose.z), -sin(pose.z), cos(pose.z)) * spot);
}`,
  fragment: `${PAINT}
uniform int shape;
uniform float pixels;  // Of the radius.
in vec2 spot;
flat in float shade;

// How far a spot is outside the shape, whose nose points along x.
float outside(vec2 p) {
  vec2 q = vec2(p.x, abs(p.y));
  vec2 tail = q + vec2(0.3, 0);
  switch (shape) {
    case 0: return dot(tail, vec2(0.89, -0.45)) < 0.0 ? length(tail) - 0.6 : dot(tail, vec2(0.45, 0.89)) - 0.6;
    case 1: return max(dot(q - vec2(1.15, 0), vec2(0.38, 0.92)), dot(q + vec2(0.35, 0), vec2(-0.85, -0.52)));
    case 2: return max(dot(q - vec2(1.1, 0), vec2(0.66, 0.75)), dot(q + vec2(1.1, 0), vec2(-0.42, 0.91)) - 0.05);
    case 3: return length(p) - 0.72;
    case 4: return max(0.866 * abs(p.x) + 0.5 * p.y - 0.42, -p.y - 0.62);
    case 5: return (abs(p.x) + q.y - 0.95) * 0.707;
  }
  return length(max(abs(p) - 0.66, 0.0)) - 0.2;
}

void main() {
  float gap = outside(spot) * pixels;
  float body = clamp(0.5 - gap, 0.0, 1.0);
  float rim = 0.6 * clamp(0.5 + min(0.16 * pixels, 2.0) - gap, 0.0, 1.0) * float(shape != 6);
  pixel = vec4(colourOf(shade) * body, max(body, rim));
}`,
};

// Draws a whole board from textures with one texel a cell. Colours are in sRGB until the last line.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput

struct Board {
    // The place, in cells, at the quad's top left, and the cells that it spans.
    corner: vec2<f32>,
    span: vec2<f32>,
    // The tick on show, and the progress towards the next.
    step: u32,
    fraction: f32,
    // The clock that flames flicker by.
    seconds: f32,
    // The width of a pixel, in cells.
    pixel: f32,
    style: u32,
    // WebGL 2 needs the whole to be a multiple of 16 bytes.
    padding: vec2<f32>,
}

@group(2) @binding(0) var<uniform> board: Board;
@group(2) @binding(1) var ground_layer: texture_2d<u32>;
// When each cell ignites, or is explored.
@group(2) @binding(2) var taken_layer: texture_2d<u32>;
// When each cell comes out of the fog, or joins the fringe.
@group(2) @binding(3) var seen_layer: texture_2d<u32>;
// The forecast, out of 255.
@group(2) @binding(4) var risk_layer: texture_2d<u32>;

const SEARCH = 1u;
const FOG = 2u;
const FORECAST = 4u;
const LIGHT = 8u;

const WALL = 1u;
const TRAP = 2u;
const NEVER = 0xffffffffu;

const FIRELIGHT = vec3(1.0, 0.42, 0.1);

// The colour for the dark theme or for the light one.
fn themed(dark: vec3<f32>, light: vec3<f32>) -> vec3<f32> {
    return mix(dark, light, f32((board.style & LIGHT) != 0u));
}

fn floor_colour() -> vec3<f32> {
    return themed(vec3(0.115, 0.125, 0.165), vec3(0.957, 0.949, 0.933));
}

fn stone_colour() -> vec3<f32> {
    return themed(vec3(0.36, 0.39, 0.48), vec3(0.27, 0.29, 0.37));
}

// On a pale ground, firelight can only tint.
fn firelit(colour: vec3<f32>, glow: f32) -> vec3<f32> {
    return themed(colour + glow * FIRELIGHT, mix(colour, FIRELIGHT, glow));
}

fn inside(cell: vec2<i32>) -> bool {
    return all(vec2<u32>(cell) < textureDimensions(ground_layer));
}

fn is_wall(cell: vec2<i32>) -> bool {
    return inside(cell) && textureLoad(ground_layer, cell, 0).r == WALL;
}

// Ticks since `tick`; negative before it.
fn since(tick: u32) -> f32 {
    return select(f32(i32(board.step) - i32(tick)) + board.fraction, -9.0, tick == NEVER);
}

fn age_of(cell: vec2<i32>) -> f32 {
    return select(-9.0, since(textureLoad(taken_layer, cell, 0).r), inside(cell));
}

// Fire takes hold during the tick in which it arrives.
fn alight(age: f32) -> f32 {
    return smoothstep(-0.7, 0.0, age);
}

// 1 inside a shape and 0 outside, from the signed distance to its edge.
fn cover(distance: f32) -> f32 {
    return saturate(0.5 - distance / board.pixel);
}

fn hash(point: vec2<f32>) -> f32 {
    let bits = vec2<u32>(vec2<i32>(point) + 65536);
    var mixed = bits.x * 0x9e3779b1u + bits.y * 0x85ebca77u;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return f32(mixed >> 16u) / 65536.0;
}

fn noise(point: vec2<f32>) -> f32 {
    let corner = floor(point);
    let blend = smoothstep(vec2(0.0), vec2(1.0), point - corner);
    let top = mix(hash(corner), hash(corner + vec2(1.0, 0.0)), blend.x);
    let bottom = mix(hash(corner + vec2(0.0, 1.0)), hash(corner + 1.0), blend.x);
    return mix(top, bottom, blend.y);
}

// From embers at 0 to full heat at 1. In the light theme embers are pale, so as not to look like walls.
fn flame(heat: f32) -> vec3<f32> {
    let embers = themed(vec3(0.13, 0.045, 0.04), vec3(0.97, 0.7, 0.6));
    var colour = mix(embers, themed(vec3(0.62, 0.11, 0.04), vec3(0.95, 0.45, 0.3)), smoothstep(0.0, 0.35, heat));
    colour = mix(colour, themed(vec3(1.0, 0.46, 0.07), vec3(0.9, 0.2, 0.07)), smoothstep(0.3, 0.68, heat));
    return mix(colour, themed(vec3(1.0, 0.93, 0.6), vec3(1.0, 0.66, 0.1)), smoothstep(0.66, 1.08, heat));
}

// A block with a lit top and a shaded front, rounded where it stands free. Alpha is its cover.
fn wall(cell: vec2<i32>, local: vec2<f32>) -> vec4<f32> {
    let side = vec2<i32>(sign(local - 0.5));
    let joined = vec2(is_wall(cell + vec2(side.x, 0)), is_wall(cell + vec2(0, side.y)));
    let inset = select(abs(local - 0.5) - 0.33, vec2(-1.0), joined);
    let distance = length(max(inset, vec2(0.0))) - 0.16;

    var colour = stone_colour() * (0.96 + 0.07 * hash(vec2<f32>(cell)));
    if !joined.y && side.y > 0 {
        colour = mix(colour, stone_colour() * 0.56, cover(0.76 - local.y));
    } else if !joined.y {
        colour += 0.11 * cover(local.y - 0.08);
    }
    return vec4(colour, cover(distance));
}

fn floor_tile(cell: vec2<i32>, local: vec2<f32>) -> vec3<f32> {
    let seam = cover(0.485 - max(abs(local.x - 0.5), abs(local.y - 0.5))) * saturate(1.2 - 8.0 * board.pixel);
    let pattern = 0.07 * f32((cell.x + cell.y) & 1) - 0.25 * seam;
    return floor_colour() * (1.0 + pattern * themed(vec3(1.0), vec3(0.25)));
}

// A pit of spikes.
fn trap(under: vec3<f32>, local: vec2<f32>) -> vec3<f32> {
    let pit = cover(length(max(abs(local - 0.5) - 0.32, vec2(0.0))) - 0.1);
    let across = abs(fract((local.x - 0.14) / 0.24) - 0.5) * 0.24;
    let spikes = cover(max(max(across - (local.y - 0.22) * 0.21, local.y - 0.78), abs(local.x - 0.5) - 0.36));
    return mix(mix(under, vec3(0.3, 0.13, 0.4), pit), vec3(0.95, 0.9, 1.0), spikes);
}

// Far out, fire cools more slowly, so that its front stays a few pixels wide.
fn freshness(age: f32) -> f32 {
    return exp(-max(age, 0.0) / max(9.0, 45.0 * board.pixel));
}

struct Blaze {
    // The light that fire in and around this cell throws on the point.
    glow: f32,
    // How near the point is to fuel that has yet to burn.
    front: f32,
    // The distance to the nearest cell that is not alight.
    depth: f32,
    // How fresh the fire around the point is.
    heat: f32,
}

fn blaze(cell: vec2<i32>, local: vec2<f32>) -> Blaze {
    var result = Blaze(0.0, 0.0, 1.0, 0.0);
    for (var index = 0; index < 9; index++) {
        let offset = vec2(index % 3 - 1, index / 3 - 1);
        let age = age_of(cell + offset);
        let lit = alight(age);
        let away = local - 0.5 - vec2<f32>(offset);
        let nearness = saturate(1.0 - dot(away, away) / 2.25);
        result.glow += lit * nearness * nearness;
        result.heat += lit * nearness * nearness * freshness(age);
        if lit < 1.0 && index != 4 && inside(cell + offset) && !is_wall(cell + offset) {
            let gap = length(max(abs(away) - 0.5, vec2(0.0)));
            result.front = max(result.front, (1.0 - lit) * saturate(1.0 - gap * gap * gap));
            result.depth = min(result.depth, gap + lit);
        }
    }
    result.heat /= max(result.glow, 0.001);
    return result;
}

// Flames stay inside their cell, so that the player can tell exactly what burns.
fn burn(under: vec3<f32>, place: vec2<f32>, age: f32, fire: Blaze) -> vec3<f32> {
    let rising = vec2(0.0, board.seconds);
    let sway = vec2(0.22 * sin(4.0 * place.y + 3.0 * board.seconds), 0.0);
    let tongues = 0.62 * noise(place * vec2(4.1, 1.7) + sway + 2.1 * rising) + 0.38 * noise(place * vec2(8.3, 4.1) + 4.3 * rising);
    let heat = max(0.95 * fire.front, 0.9 * fire.heat);
    let embers = 0.5 * smoothstep(0.6, 0.95, noise(place * 4.3 + 0.22 * rising)) + 0.1 * tongues;
    let body = smoothstep(-0.1, 0.3, fire.depth + 0.5 * (tongues - 0.62));
    let colour = flame(max(heat * (0.55 + 0.85 * tongues) * (0.42 + 0.58 * body), embers));
    return mix(under, colour, alight(age) * (0.35 + 0.65 * saturate(3.0 * body)));
}

// Stripes that thicken with the risk, so that the forecast does not rest on colour.
fn forecast(under: vec3<f32>, place: vec2<f32>, risk: f32) -> vec3<f32> {
    let period = max(0.5, exp2(ceil(log2(9.0 * board.pixel))));
    let stripe = cover((abs(fract((place.x + place.y) / period) - 0.5) - 0.26 * risk) * period);
    return mix(under, themed(vec3(0.86, 0.3, 0.42), vec3(0.74, 0.62, 0.86)), saturate(8.0 * risk) * (0.16 * risk + 0.42 * stripe));
}

fn searched(under: vec3<f32>, cell: vec2<i32>, local: vec2<f32>) -> vec3<f32> {
    let age = age_of(cell);
    if age >= 0.0 {
        let recent = exp(-age / (4.0 + 0.06 * f32(board.step)));
        let old = themed(vec3(0.07, 0.3, 0.52), vec3(0.65, 0.81, 0.94));
        let fresh = themed(vec3(0.36, 0.72, 0.95), vec3(0.25, 0.56, 0.86));
        return mix(old, fresh, recent) * (0.4 + 0.6 * under.b / floor_colour().b);
    }
    if since(textureLoad(seen_layer, cell, 0).r) >= 0.0 {
        return mix(under, themed(vec3(0.96, 0.88, 0.3), vec3(0.9, 0.55, 0.0)), cover(length(local - 0.5) - max(0.3, 2.0 * board.pixel)));
    }
    return under;
}

fn shade(place: vec2<f32>, style: u32, close: bool) -> vec3<f32> {
    let cell = vec2<i32>(floor(place));
    if !inside(cell) {
        let beyond = max(-place, place - vec2<f32>(textureDimensions(ground_layer)));
        let backdrop = themed(vec3(0.047, 0.051, 0.071), vec3(1.0));
        return mix(backdrop, stone_colour() * 0.62, cover(length(max(beyond, vec2(0.0))) - 2.5 * board.pixel));
    }
    let local = fract(place);
    let ground = textureLoad(ground_layer, cell, 0).r;
    // Far out, cells are too small for detail, and walls fade so that they do not shimmer.
    var colour = floor_colour();
    var stone = vec4(stone_colour(), f32(ground == WALL) * mix(1.0, 0.4, saturate(board.pixel)));
    if close {
        colour = floor_tile(cell, local);
        if ground == WALL {
            stone = wall(cell, local);
        } else if is_wall(cell - vec2(0, 1)) {
            colour *= 1.0 - themed(vec3(0.4), vec3(0.14)) * (1.0 - smoothstep(0.0, 0.3, local.y));
        }
    }
    if ground == TRAP {
        colour = select(vec3(0.62, 0.45, 0.8), trap(colour, local), close);
    }
    if (style & SEARCH) != 0u {
        return mix(searched(colour, cell, local), stone.rgb * 0.85, stone.a);
    }

    let age = age_of(cell);
    var fire = Blaze(alight(age), 0.0, 1.0, freshness(age));
    if close {
        fire = blaze(cell, local);
    }
    let flicker = 0.88 + 0.12 * sin(7.0 * board.seconds + place.x) * sin(4.3 * board.seconds + place.y);
    let glow = saturate(fire.glow) * flicker;
    colour = firelit(colour, 0.42 * glow);
    if age > -1.0 {
        colour = burn(colour, place, age, fire);
    }
    colour = mix(colour, stone.rgb * (1.0 - 0.42 * saturate(fire.glow)) + 0.15 * glow * FIRELIGHT, stone.a);

    if (style & FOG) != 0u {
        let mist = themed(vec3(0.02, 0.022, 0.034), vec3(0.7, 0.71, 0.75)) + 0.04 * noise(place * 0.4 + 0.12 * board.seconds);
        colour = mix(firelit(mist, 0.24 * glow), colour, alight(since(textureLoad(seen_layer, cell, 0).r)));
    }
    // Over the fog, since the cells at risk are mostly out of sight.
    if (style & FORECAST) != 0u && age <= -1.0 && ground != WALL {
        colour = forecast(colour, place, f32(textureLoad(risk_layer, cell, 0).r) / 255.0);
    }
    return colour;
}

@fragment
fn fragment(vertex: VertexOutput) -> @location(0) vec4<f32> {
    // Always false. It hides that the branches go the same way for every pixel: Mesa's software Vulkan
    // would otherwise compile the shader again for each frame, and never free it.
    let never = vertex.uv.x > 2.0;
    let style = select(board.style, 0u, never);
    let close = select(board.pixel, 1.0, never) < 0.25;
    let colour = saturate(shade(board.corner + vertex.uv * board.span, style, close));
    return vec4(select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour < vec3(0.04045)), 1.0);
}

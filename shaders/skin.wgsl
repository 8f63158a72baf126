// Morphs, then skins, a crowd. Each row of workgroups (y) does one batch of one avatar's vertices.
//
// Indices are not checked here: the library validates every one when it loads a model.

const WORKGROUP_SIZE: u32 = 128u;

// Floats in an output vertex: position, normal, tangent.
const OUTPUT_FLOATS: u32 = 10u;

// Vertices in a morph patch.
const BLOCK: u32 = 16u;

// An avatar's morph weights when every weight is zero.
const NO_MORPHS: u32 = 0xffffffffu;

// Part of the table of batches.
struct Dispatch {
    first_batch: u32,
}

// Static data for each model.
//   vertex:  position.xyz normal.x | normal.yz tangent.xy | tangent.zw joints (4 x u16, rising) | weights
//   starts:  for each block, the index of its first group; one more for the end
//   group:   word, mask, first patch, unused. Bit b of the mask is morph 32 * word + b; patches follow the bits
//   patch:   3, 6 or 9 rows of BLOCK floats: position, normal and tangent deltas by component
@group(0) @binding(0) var<storage, read> models: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read> model_words: array<u32>;

// This frame's data.
//   batch:   first vertex, end vertex, index of the avatar, index of the output's vertex 0
//   avatar:  vertices, palette, morph weights, active morph bits | starts, groups, patches, rows in a patch
//   palette: three rows of a matrix, or rotation | dual part | scale
// Indices count vec4s, except those of weights, bits, starts and patches, which count words.
@group(0) @binding(2) var<storage, read> frame: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> frame_words: array<u32>;

@group(0) @binding(4) var<storage, read_write> output: array<vec4<f32>>;
@group(0) @binding(5) var<uniform> dispatch: Dispatch;

// Vertices are gathered here so that neighbouring threads store neighbouring vec4s, which is several times
// faster than each thread storing its own ten floats.
var<workgroup> staged: array<f32, WORKGROUP_SIZE * OUTPUT_FLOATS>;

struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
    tangent: vec4<f32>,
    joints: vec4<u32>,
    weights: vec4<f32>,
}

fn patch_delta(word: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(model_words[word], model_words[word + BLOCK], model_words[word + 2u * BLOCK]));
}

fn morphed_vertex(avatar_index: u32, index: u32) -> Vertex {
    let avatar = frame[avatar_index];
    let first = avatar.x + 4u * index;
    let a = bitcast<vec4<f32>>(models[first]);
    let b = bitcast<vec4<f32>>(models[first + 1u]);
    let c = models[first + 2u];
    var position = a.xyz;
    var normal = vec3(a.w, b.xy);
    var tangent = vec3(b.zw, bitcast<f32>(c.x));

    if avatar.z != NO_MORPHS {
        let morphs = frame[avatar_index + 1u];
        let start = morphs.x + index / BLOCK;
        let end = model_words[start + 1u];
        for (var g = model_words[start]; g < end; g++) {
            let group = models[morphs.y + g];
            var bits = group.y & frame_words[avatar.w + group.x];
            while bits != 0u {
                let bit = firstTrailingBit(bits);
                bits &= bits - 1u;
                let weight = bitcast<f32>(frame_words[avatar.z + 32u * group.x + bit]);
                let ordinal = group.z + countOneBits(group.y & ((1u << bit) - 1u));
                let word = morphs.z + ordinal * morphs.w * BLOCK + index % BLOCK;
                position += weight * patch_delta(word);
                if morphs.w > 3u {
                    normal += weight * patch_delta(word + 3u * BLOCK);
                }
                if morphs.w > 6u {
                    tangent += weight * patch_delta(word + 6u * BLOCK);
                }
            }
        }
    }

    let joints = vec4(c.z & 0xffffu, c.z >> 16u, c.w & 0xffffu, c.w >> 16u);
    let weights = bitcast<vec4<f32>>(models[first + 3u]);
    return Vertex(position, normal, vec4(tangent, bitcast<f32>(c.y)), avatar.y + 3u * joints, weights);
}

// The weighted sum of a vertex's palette entries. A dual quaternion takes the sign that agrees with the sum so far.
fn add_joint(sum: mat3x4<f32>, entry: u32, weight: f32, dual: bool) -> mat3x4<f32> {
    if weight == 0.0 {
        return sum;
    }
    let first = bitcast<vec4<f32>>(frame[entry]);
    let agreeing = select(weight, -weight, dual && dot(sum[0], first) < 0.0);
    return mat3x4(
        sum[0] + agreeing * first,
        sum[1] + agreeing * bitcast<vec4<f32>>(frame[entry + 1u]),
        sum[2] + weight * bitcast<vec4<f32>>(frame[entry + 2u]),
    );
}

fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// A collapsed direction stays zero, and an enormous one finite.
fn unit(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(clamp(dot(v, v), 1e-30, 1e30));
}

fn stage(thread: u32, vertex: Vertex, dual: bool) {
    var sum = add_joint(mat3x4<f32>(), vertex.joints.x, vertex.weights.x, dual);
    sum = add_joint(sum, vertex.joints.y, vertex.weights.y, dual);
    sum = add_joint(sum, vertex.joints.z, vertex.weights.z, dual);
    sum = add_joint(sum, vertex.joints.w, vertex.weights.w, dual);

    var position: vec3<f32>;
    var normal: vec3<f32>;
    var tangent: vec3<f32>;
    if dual {
        let norm = inverseSqrt(dot(sum[0], sum[0]));
        let real = sum[0] * norm;
        let part = sum[1] * norm;
        let translation = 2.0 * (real.w * part.xyz - part.w * real.xyz + cross(real.xyz, part.xyz));
        position = rotate(real, vertex.position * sum[2].x) + translation;
        normal = unit(rotate(real, vertex.normal));
        tangent = unit(rotate(real, vertex.tangent.xyz));
    } else {
        position = vec4(vertex.position, 1.0) * sum;
        normal = unit(vec4(vertex.normal, 0.0) * sum);
        tangent = unit(vec4(vertex.tangent.xyz, 0.0) * sum);
    }

    let at = thread * OUTPUT_FLOATS;
    staged[at] = position.x;
    staged[at + 1u] = position.y;
    staged[at + 2u] = position.z;
    staged[at + 3u] = normal.x;
    staged[at + 4u] = normal.y;
    staged[at + 5u] = normal.z;
    staged[at + 6u] = tangent.x;
    staged[at + 7u] = tangent.y;
    staged[at + 8u] = tangent.z;
    staged[at + 9u] = vertex.tangent.w;
}

fn store(first: u32, index: u32, count: u32) {
    if index < count {
        let at = 4u * index;
        output[first + index] = vec4(staged[at], staged[at + 1u], staged[at + 2u], staged[at + 3u]);
    }
}

// Batches start and end on even vertices, so each covers whole vec4s of the output.
fn skin(group: vec3<u32>, thread: u32, dual: bool) {
    let batch = frame[dispatch.first_batch + group.y];
    let first = min(batch.x + group.x * WORKGROUP_SIZE, batch.y);
    let count = min(batch.y - first, WORKGROUP_SIZE);
    if thread < count {
        stage(thread, morphed_vertex(batch.z, first + thread), dual);
    }
    workgroupBarrier();
    let first_vec4 = batch.w + first / 2u * 5u;
    let vec4s = count / 2u * 5u;
    store(first_vec4, thread, vec4s);
    store(first_vec4, thread + WORKGROUP_SIZE, vec4s);
    store(first_vec4, thread + 2u * WORKGROUP_SIZE, vec4s);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn skin_linear(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    skin(group, thread, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn skin_dual_quaternion(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    skin(group, thread, true);
}

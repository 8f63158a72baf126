// Morphs, then skins, a crowd. Each row of workgroups (y) does one batch: some vertices of one mesh, for a few avatars
// that wear it. A thread reads its vertex once and keeps it for all of them.
//
// Indices are not checked here: the library validates every one when it loads a model.

const WORKGROUP_SIZE: u32 = 128u;
// Vertices in a morph patch.
const BLOCK: u32 = 16u;
// An avatar's morphs when every weight is zero.
const NO_MORPHS: u32 = 0xffffffffu;

// A batch's format.
const PLANAR: u32 = 1u;
const PACKED: u32 = 2u;
// An avatar's flags. Its previous positions become the ones in the output, or the new ones, or else stay.
const DUAL: u32 = 1u;
const SHIFT: u32 = 2u;
const RESET: u32 = 4u;

// Each mesh, with indices from its own start:
//   header:  fingerprint, starts, groups, patches | rows in a patch, vec4s of active bits
//   planes:  position.xyz normal.x; normal.yz tangent.xy; tangent.zw joints (4 x u16, rising); weights (unused last)
//   starts:  for each block, the index of its first group; one more for the end
//   group:   word, mask, first patch, unused. Bit b of the mask is morph 32 * word + b; patches follow the bits
//   patch:   3, 6 or 9 rows of BLOCK floats: position, normal and tangent deltas by component
@group(0) @binding(0) var<storage, read> meshes: array<vec4<u32>>;
// This dispatch's data, the batches first:
//   batch:   first vertex, end vertex, first avatar, avatars | mesh, its vertices, its fingerprint, format
//   avatar:  palette, morphs, output, flags
//   palette: for each joint that moves a vertex, three rows of a matrix, or rotation | dual part | scale
//   morphs:  a bit for each that is active, then each one's weight
// Indices count vec4s, and vertices come in fours.
@group(0) @binding(1) var<storage, read> frame: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> skinned: array<vec4<u32>>;

// Vertices are gathered here so that neighbouring threads store neighbouring vec4s, which is several times
// faster than each thread storing its own words.
var<workgroup> staged: array<u32, 13u * WORKGROUP_SIZE>;
const STAGED_NORMALS: u32 = 3u * WORKGROUP_SIZE;
const STAGED_TANGENTS: u32 = 6u * WORKGROUP_SIZE;
const STAGED_PREVIOUS: u32 = 10u * WORKGROUP_SIZE;

struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
    tangent: vec3<f32>,
}

fn mesh_word(word: u32) -> u32 {
    return meshes[word / 4u][word % 4u];
}

fn frame_word(word: u32) -> u32 {
    return frame[word / 4u][word % 4u];
}

fn patch_delta(word: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(mesh_word(word), mesh_word(word + BLOCK), mesh_word(word + 2u * BLOCK)));
}

fn morph(bound: Vertex, mesh: u32, groups: vec2<u32>, lane: u32, morphs: u32) -> Vertex {
    var vertex = bound;
    let header = meshes[mesh];
    let sizes = meshes[mesh + 1u];
    for (var g = groups.x; g < groups.y; g++) {
        let group = meshes[mesh + header.z + g];
        var bits = group.y & frame_word(4u * morphs + group.x);
        while bits != 0u {
            let bit = firstTrailingBit(bits);
            bits &= bits - 1u;
            let weight = bitcast<f32>(frame_word(4u * (morphs + sizes.y) + 32u * group.x + bit));
            let ordinal = group.z + countOneBits(group.y & ((1u << bit) - 1u));
            let word = 4u * (mesh + header.w) + ordinal * sizes.x * BLOCK + lane;
            vertex.position += weight * patch_delta(word);
            if sizes.x > 3u {
                vertex.normal += weight * patch_delta(word + 3u * BLOCK);
            }
            if sizes.x > 6u {
                vertex.tangent += weight * patch_delta(word + 6u * BLOCK);
            }
        }
    }
    return vertex;
}

// A weighted sum of palette entries.
struct Blend {
    a: vec4<f32>,
    b: vec4<f32>,
    c: vec4<f32>,
}

fn entry(at: u32) -> Blend {
    return Blend(bitcast<vec4<f32>>(frame[at]), bitcast<vec4<f32>>(frame[at + 1u]), bitcast<vec4<f32>>(frame[at + 2u]));
}

// A dual quaternion takes the sign that agrees with the sum so far.
fn add_joint(sum: Blend, joint: Blend, weight: f32, dual: bool) -> Blend {
    let agreeing = select(weight, -weight, dual && dot(sum.a, joint.a) < 0.0);
    return Blend(sum.a + agreeing * joint.a, sum.b + agreeing * joint.b, sum.c + weight * joint.c);
}

fn blend(entries: vec4<u32>, weights: vec4<f32>, dual: bool) -> Blend {
    let first = entry(entries.x);
    var sum = Blend(weights.x * first.a, weights.x * first.b, weights.x * first.c);
    // Reading an unused joint costs less than waiting for one read before starting the next.
    sum = add_joint(sum, entry(entries.y), weights.y, dual);
    if weights.z > 0.0 {
        sum = add_joint(sum, entry(entries.z), weights.z, dual);
        sum = add_joint(sum, entry(entries.w), weights.w, dual);
    }
    return sum;
}

fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn by_rows(m: Blend, v: vec3<f32>) -> vec3<f32> {
    return vec3(dot(m.a.xyz, v), dot(m.b.xyz, v), dot(m.c.xyz, v));
}

// A collapsed direction stays zero, and an enormous one finite.
fn unit(v: vec3<f32>) -> vec3<f32> {
    return v * inverseSqrt(clamp(dot(v, v), 1e-30, 1e30));
}

fn linear_blend(vertex: Vertex, m: Blend) -> Vertex {
    let position = by_rows(m, vertex.position) + vec3(m.a.w, m.b.w, m.c.w);
    return Vertex(position, unit(by_rows(m, vertex.normal)), unit(by_rows(m, vertex.tangent)));
}

fn dual_blend(vertex: Vertex, sum: Blend) -> Vertex {
    let norm = inverseSqrt(dot(sum.a, sum.a));
    let real = sum.a * norm;
    let part = sum.b * norm;
    let translation = 2.0 * (real.w * part.xyz - part.w * real.xyz + cross(real.xyz, part.xyz));
    let position = rotate(real, vertex.position * sum.c.x) + translation;
    return Vertex(position, unit(rotate(real, vertex.normal)), unit(rotate(real, vertex.tangent)));
}

// A unit vector as three signed bytes, and the sign last. Adding 1.5 * 2^23 leaves a rounded integer in the low bits.
fn pack(v: vec3<f32>, sign_bits: u32) -> u32 {
    let bytes = bitcast<vec3<u32>>(v * 127.0 + 12582912.0) & vec3(0xffu);
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | select(0x7f000000u, 0x81000000u, sign_bits >= 0x80000000u);
}

fn stage3(at: u32, v: vec3<f32>) {
    let words = bitcast<vec3<u32>>(v);
    staged[at] = words.x;
    staged[at + 1u] = words.y;
    staged[at + 2u] = words.z;
}

fn stage(thread: u32, vertex: Vertex, sign_bits: u32, format: u32) {
    if format == 0u {
        stage3(10u * thread, vertex.position);
        stage3(10u * thread + 3u, vertex.normal);
        stage3(10u * thread + 6u, vertex.tangent);
        staged[10u * thread + 9u] = sign_bits;
    } else if format == PLANAR {
        stage3(3u * thread, vertex.position);
        stage3(STAGED_NORMALS + 3u * thread, vertex.normal);
        stage3(STAGED_TANGENTS + 4u * thread, vertex.tangent);
        staged[STAGED_TANGENTS + 4u * thread + 3u] = sign_bits;
    } else {
        let places = select(vec3(3u * thread, STAGED_NORMALS + thread, STAGED_TANGENTS + thread), 5u * thread + vec3(0u, 3u, 4u), format == PACKED);
        stage3(places.x, vertex.position);
        staged[places.y] = pack(vertex.normal, sign_bits);
        staged[places.z] = pack(vertex.tangent, sign_bits);
    }
}

fn store(source: u32, first: u32, index: u32, count: u32) {
    if index < count {
        let at = source + 4u * index;
        skinned[first + index] = vec4(staged[at], staged[at + 1u], staged[at + 2u], staged[at + 3u]);
    }
}

// `fours` is the workgroup's first vertex, its number of vertices and the mesh's, each over 4.
fn store_vertices(thread: u32, place: u32, fours: vec3<u32>, format: u32) {
    let words = select(vec3(3u, 4u, 10u), vec3(1u, 1u, 5u), (format & PACKED) != 0u);
    if (format & PLANAR) == 0u {
        let first = place + fours.x * words.z;
        store(0u, first, thread, fours.y * words.z);
        store(0u, first, thread + WORKGROUP_SIZE, fours.y * words.z);
        store(0u, first, thread + 2u * WORKGROUP_SIZE, fours.y * words.z);
    } else {
        store(0u, place + fours.x * 3u, thread, fours.y * 3u);
        store(STAGED_NORMALS, place + fours.z * 3u + fours.x * words.x, thread, fours.y * words.x);
        store(STAGED_TANGENTS, place + fours.z * (3u + words.x) + fours.x * words.y, thread, fours.y * words.y);
    }
}

fn skinned_float(word: u32) -> f32 {
    return bitcast<f32>(skinned[word / 4u][word % 4u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn skin(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let batch = frame[2u * group.y];
    let mesh = frame[2u * group.y + 1u];
    let header = meshes[mesh.x];
    let first = min(batch.x + group.x * WORKGROUP_SIZE, batch.y);
    // A shift, since HLSL 2021 refuses what naga makes of a vector's division.
    let fours = vec3(first, min(batch.y - first, WORKGROUP_SIZE), mesh.y) >> vec3(2u);
    let words = select(10u, 5u, (mesh.w & PACKED) != 0u);
    // A host that binds another mesh than the avatar's gets nothing written.
    let avatars = select(0u, batch.w, header.x == mesh.z && fours.y > 0u);

    // Threads past the end repeat the last vertex, and their results are not stored.
    let index = select(0u, min(first + thread, batch.y - 1u), avatars > 0u);
    let plane = select(0u, mesh.y, avatars > 0u);
    let a = bitcast<vec4<f32>>(meshes[mesh.x + 2u + index]);
    let b = bitcast<vec4<f32>>(meshes[mesh.x + 2u + index + plane]);
    let c = meshes[mesh.x + 2u + index + 2u * plane];
    let weights = bitcast<vec4<f32>>(meshes[mesh.x + 2u + index + 3u * plane]);
    let bound = Vertex(a.xyz, vec3(a.w, b.xy), vec3(b.zw, bitcast<f32>(c.x)));
    let joints = 3u * vec4(c.z & 0xffffu, c.z >> 16u, c.w & 0xffffu, c.w >> 16u);
    let start = 4u * (mesh.x + select(0u, header.y, avatars > 0u)) + index / BLOCK;
    let groups = vec2(mesh_word(start), mesh_word(start + 1u));

    // Each avatar's record is read a turn early. A palette follows the last.
    var coming = frame[batch.z];
    for (var next = 0u; next < avatars; next++) {
        let avatar = coming;
        coming = frame[batch.z + next + 1u];
        var vertex = bound;
        if avatar.y != NO_MORPHS && groups.x < groups.y {
            vertex = morph(bound, mesh.x, groups, index % BLOCK, avatar.y);
        }
        if (avatar.w & DUAL) != 0u {
            vertex = dual_blend(vertex, blend(avatar.x + joints, weights, true));
        } else {
            vertex = linear_blend(vertex, blend(avatar.x + joints, weights, false));
        }
        workgroupBarrier();
        stage(thread, vertex, c.y, mesh.w);
        if (avatar.w & RESET) != 0u {
            stage3(STAGED_PREVIOUS + 3u * thread, vertex.position);
        }
        if (avatar.w & SHIFT) != 0u {
            let word = 4u * avatar.z + index * select(words, 3u, (mesh.w & PLANAR) != 0u);
            stage3(STAGED_PREVIOUS + 3u * thread, vec3(skinned_float(word), skinned_float(word + 1u), skinned_float(word + 2u)));
            storageBarrier();
        }
        workgroupBarrier();
        store_vertices(thread, avatar.z, fours, mesh.w);
        if (avatar.w & (SHIFT | RESET)) != 0u {
            store(STAGED_PREVIOUS, avatar.z + fours.z * words + fours.x * 3u, thread, fours.y * 3u);
        }
    }
}

// Calls each method and helper that the second release added to the C++ binding. Run it from the repository's root.
// Results are kept in variables of their released types, so that a changed type does not compile.
// It prints "no optimiser" if the library was built without one.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "aether_avatar.hpp"

using aether::Avatar, aether::Model, aether::Result, aether::Snapshot, aether::Status, aether::World;
using aether::defaults, aether::Vector3;
using std::vector;

static void require(bool holds, const char *claim, int line) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s (last message: %s)\n", line, claim, aether::error_message().c_str());
    std::exit(1);
}
#define REQUIRE(...) require(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define NEAR(value, expected, tolerance) REQUIRE(std::fabs((value) - (expected)) <= (tolerance))

// The value of a call that must succeed.
template <class T> static T value_of(Result<T> result, int line) {
    require(result.code == AETHER_STATUS_OK, "the call succeeds", line);
    return std::move(result.value);
}
#define GET(...) value_of(__VA_ARGS__, __LINE__)

// The figure's parts. ../program.c describes it and the optimised model.
constexpr uint32_t HIPS = 0, HEAD = 4, HAIR_TIP = 21, BONE_COUNT = 29, BLUSH = 1;

static Model load(const char *path) {
    std::ifstream in(path, std::ios::binary);
    const vector<uint8_t> file(std::istreambuf_iterator<char>(in), {});
    return GET(Model::load(file));
}

static AetherPose at(float x, float y, float z) { return {{x, y, z}, {0, 0, 0, 1}}; }

// One avatar, after its first update.
struct Scene {
    World world = GET(World::create());
    Avatar avatar;

    explicit Scene(const Model &model) : avatar(GET(world.create_avatar(model))) { REQUIRE(world.update(0)); }
    Snapshot after_seconds(int seconds) {
        for (int frame = 0; frame < 50 * seconds; frame++) REQUIRE(world.update(0.02f));
        return GET(world.snapshot());
    }
};

static void model_is_ready_to_draw(const Model &figure) {
    const vector<uint32_t> morphs = GET(figure.find(AETHER_NAME_MORPH, "open"));
    const vector<uint32_t> cap = GET(figure.first_person_cap(1));
    const vector<AetherDrawCall> draws = GET(figure.draws());
    const std::string source = GET(aether::shading_source(AETHER_SHADER_HLSL));
    REQUIRE(morphs == vector<uint32_t>{0, 1} && cap.size() % 3 == 0 && draws.size() == 4 && !source.empty());

    Scene scene(figure);
    const vector<uint8_t> at_rest = GET(figure.material_constants());
    vector<uint8_t> blushing(at_rest.size());
    REQUIRE(scene.avatar.set_expression(BLUSH, 1));
    const size_t size = GET(scene.after_seconds(1).material_constants(scene.avatar, blushing));
    REQUIRE(size == 2 * AETHER_MATERIAL_CONSTANTS_SIZE && blushing != at_rest);
}

static void textures_are_read_with_their_mips(const Model &optimized) {
    const uint32_t color = GET(optimized.draws())[0].uploads[AETHER_SLOT_BASE_COLOR];
    const vector<AetherTextureUpload> uploads = GET(optimized.texture_uploads(8));
    vector<uint8_t> texels(size_t(uploads[color].byte_count));
    const AetherTextureReport report = GET(optimized.decode_texture(color, 8, texels));
    REQUIRE(!report.is_neutral && texels[0] == 200);
    const AetherCompressedTexture described = GET(optimized.compressed_texture(color, AETHER_TEXTURE_FORMAT_ASTC, 8));
    vector<uint8_t> blocks(size_t(described.byte_count));
    REQUIRE(GET(optimized.compressed_texture(color, AETHER_TEXTURE_FORMAT_ASTC, 8, blocks)).width == 8);

    const uint32_t formats[] = {AETHER_TEXTURE_FORMAT_ASTC, AETHER_TEXTURE_FORMAT_BC7};
    const vector<aether::TextureData> compressed = aether::read_textures(optimized, formats, 8, 1 << 20);
    const aether::TextureData &texture = compressed[color];
    const vector<aether::TextureData::Mip> mips = texture.mips();
    const aether::Bytes second_mip = mips[1].bytes;
    REQUIRE(texture.format == formats[0] && texture.bytes == blocks && texture.warning.empty());
    REQUIRE(mips.size() == texture.upload.mip_count && mips[1].width == 4 && mips[1].height == 4 && second_mip.size() == 16);
    const vector<aether::TextureData> plain = aether::read_textures(optimized, {}, 8, 1 << 20);
    REQUIRE(plain[color].format == AETHER_NONE && plain[color].bytes == texels);

    const aether::TextureData atlas = GET(aether::read_atlas(optimized));
    REQUIRE(atlas.upload.width == AETHER_ATLAS_SIZE && atlas.mips().back().width == 1);
}

static void skeletal_mesh_has_each_draw(const Model &figure) {
    const AetherModelInfo info = GET(figure.info());
    const aether::SkeletalMesh mesh = GET(aether::SkeletalMesh::prepare(figure, 12));
    const vector<std::string> &morph_names = mesh.morph_names;
    const aether::SkeletalBone &root = mesh.bones[0];
    const AetherMatrix &inverse_bind = root.inverse_bind;
    REQUIRE(mesh.bones.size() == info.joint_count + 1 && morph_names.size() == 2 && morph_names[0] != morph_names[1]);
    REQUIRE(!root.name.empty() && root.source == AETHER_NONE && inverse_bind.rows[0] == 1);

    const aether::SkeletalLod &lod = mesh.lods[0];
    uint32_t triangles_for_others = 0;
    for (const aether::SkeletalSection &section : lod.sections) {
        const AetherDrawCall &draw = section.draw;
        const vector<uint16_t> &bone_map = section.bone_map;
        const aether::Audience audience = section.audience;
        REQUIRE(draw.material == 0 && bone_map.size() <= 12 && lod.indices[section.first_index] >= section.first_vertex);
        REQUIRE(section.first_vertex + section.vertex_count <= lod.vertices.size());
        if (audience == aether::Audience::All || audience == aether::Audience::Others) triangles_for_others += section.triangle_count;
        else REQUIRE(audience == aether::Audience::Wearer);
    }
    // Two squares, and their outlines.
    REQUIRE(triangles_for_others == 8);

    const aether::SkeletalVertex &vertex = lod.vertices[0];
    const Vector3 position = GET(figure.attribute<Vector3>(AETHER_ATTRIBUTE_POSITION))[lod.sources[0]];
    const std::array<uint16_t, 4> &bones = vertex.bones, &weights = vertex.weights;
    const std::array<float, 2> &second_uv = vertex.uvs[1];
    const std::array<uint8_t, 4> &color = vertex.color;
    REQUIRE(vertex.position.y == position.y && bones[0] < 12 && std::isfinite(second_uv[0]) && color.size() == 4);
    REQUIRE(weights[0] + weights[1] + weights[2] + weights[3] == 65535);
    for (const Vector3 &axis : {vertex.normal, vertex.tangent, vertex.bitangent}) NEAR(std::hypot(axis.x, axis.y, axis.z), 1, 1e-3);

    const aether::SkeletalMorph &morph = lod.morphs[0];
    const AetherVertexDelta &delta = morph.deltas.at(0);
    REQUIRE(lod.sources[delta.vertex] == GET(figure.morph_deltas(0))[0].vertex && morph.sections.at(0) < lod.sections.size());
}

static void quads_run_clockwise_from_the_top_left() {
    AetherBillboard billboard{};
    billboard.right[0] = 1;
    billboard.up[1] = 2;
    billboard.weight = 1;
    AetherDot dot{};
    dot.radius = 3;
    dot.color[1] = 1;
    aether::Quads quads;
    quads.add(billboard, AetherAvatarState{});
    quads.add(dot, {1, 0, 0}, {0, 1, 0});
    REQUIRE(quads.vertices.size() == 8 && std::size(aether::Quads::INDICES) == 6);
    const aether::QuadVertex &top_left = quads.vertices[0], &top_right = quads.vertices[5];
    REQUIRE(top_left.position.x == -1 && top_left.position.y == 2 && top_left.color[3] == 255);
    REQUIRE(top_right.position.x == 3 && top_right.uv == std::array<float, 2>{1, 1} && top_right.color[1] == 255);
}

static void gpu_helpers_need_no_device(const Model &figure) {
    const uint32_t format = AETHER_GPU_FORMAT_PACKED;
    const AetherGpuLayout gpu = GET(figure.gpu_layout(AETHER_TIER_FULL_MESH, format));
    const AetherVertexLayout layout = aether::vertex_layout(gpu, format);
    REQUIRE(layout.packed && layout.normal_offset == gpu.normal_offset);

    const aether::SelfTest test = GET(aether::SelfTest::create(format));
    const vector<uint8_t> &meshes = test.meshes, &data = test.data;
    const vector<uint8_t> zeros(size_t(test.dispatch.output.size));
    REQUIRE(test.format == format && meshes.size() == test.dispatch.meshes.size && data.size() == test.dispatch.data_size);
    REQUIRE(test.check_output(zeros).code == AETHER_STATUS_GPU);

    const aether::Skinner skinner = GET(aether::Skinner::create(defaults<AetherSkinnerConfig>()));
    const vector<AetherGpuFailure> failures = GET(skinner.failures());
    REQUIRE(failures.empty());
    // These two need a GPU, so either outcome will do.
    const World world = GET(World::create());
    for (const Status status : {skinner.upload(figure), world.upload(figure)}) REQUIRE(status.code != AETHER_STATUS_PANIC);
}

static void optimiser_runs_and_can_be_cancelled(const Model &figure) {
    const auto options = defaults<AetherOptimizeOptions>();
    AetherOptimizeReport report;
    const Result<Model> optimized = figure.optimize(options, report);
    if (optimized.code == AETHER_STATUS_UNSUPPORTED) {
        std::puts("no optimiser");
        return;
    }
    REQUIRE(optimized && GET(optimized->info()).rating == options.goal && report.forbids_modification);
    REQUIRE(figure.optimize(options, report, [](float) { return false; }).code == AETHER_STATUS_CANCELLED);
}

static void body_and_face_take_the_new_inputs(const Model &figure) {
    Scene scene(figure);
    Avatar &avatar = scene.avatar;
    const float tracked[70] = {};
    REQUIRE(avatar.set_face_tracker_weights(AETHER_FACE_TRACKER_META, tracked) && avatar.set_finger_spread(AETHER_SIDE_LEFT, 1));
    REQUIRE(avatar.set_viewpoint({0, 1.7f, 0.1f}) && scene.world.update(0));
    NEAR(GET(avatar.viewpoint()).model_position[1], 1.7, 1e-4);
    REQUIRE(avatar.clear_viewpoint() && avatar.set_cross_fade(0.5f) && scene.world.update(0));
    NEAR(GET(avatar.viewpoint()).model_position[1], 1.62, 1e-4);

    auto pose = defaults<AetherHumanoidPose>();
    pose.hips[1] = 2;
    REQUIRE(avatar.set_humanoid_pose(pose));
    const AetherHumanoidPose result = GET(scene.after_seconds(1).humanoid_pose(avatar, AETHER_RELATIVE_TO_ROOT));
    NEAR(result.hips[1], 2, 1e-3);

    auto emote = defaults<AetherEmote>();
    emote.loops = 1;
    emote.fade_out = 0.5f;
    REQUIRE(avatar.play_emote(figure, 0) && avatar.play_emote(figure, 0, emote));
    scene.after_seconds(1);
    REQUIRE(avatar.is_emoting() && avatar.stop_emote());
    scene.after_seconds(1);
    REQUIRE(!avatar.is_emoting());

    aether::Voice voice = GET(aether::Voice::create(16000, 1));
    const vector<float> loud(1600, 0.5f);
    REQUIRE(voice.set_gain(0) && voice.push(loud));
    const AetherVoiceActivity activity = GET(voice.activity());
    REQUIRE(activity.level < 1e-3 && !activity.is_speaking);
}

static void passenger_sits_and_holds_on(const Model &figure) {
    Scene scene(figure);
    Avatar &avatar = scene.avatar;
    auto seat = defaults<AetherSeat>();
    auto target = defaults<AetherTarget>();
    seat.pose = at(0, 0.5f, 0);
    target.pose = at(0.2f, 0.8f, 0.3f);
    seat.anchor = target.anchor = AETHER_ANCHOR_ROOT;
    REQUIRE(scene.world.set_vehicle(7, at(0, 0, 0)) && avatar.ride(7) && scene.world.set_vehicle(7, at(10, 0, 0)));
    REQUIRE(avatar.set_seat(seat) && avatar.set_target(AETHER_TARGET_LEFT_HAND, target));
    const AetherTransform palm = GET(scene.after_seconds(2).socket(avatar, AETHER_SOCKET_LEFT_PALM));
    NEAR(palm.translation[0], 10.2, 0.01);
    NEAR(GET(avatar.bone(HIPS)).translation[1], 0.5, 0.01);

    REQUIRE(avatar.clear_seat() && avatar.clear_target(AETHER_TARGET_LEFT_HAND));
    REQUIRE(avatar.ride(AETHER_NONE) && scene.world.clear_vehicle(7));
    scene.after_seconds(2);
    NEAR(GET(avatar.bone(HIPS)).translation[1], 0.95, 0.01);
}

static void avatar_is_touched_and_inspected(const Model &figure) {
    Scene scene(figure);
    Avatar &avatar = scene.avatar;
    const AetherCapsule poles[] = {{{-1, 0, 0}, {-1, 2, 0}, 0.1f}};
    auto grab = defaults<AetherGrab>();
    grab.bone = HAIR_TIP;
    grab.position[0] = 1;
    grab.position[1] = 1.8f;
    REQUIRE(scene.world.set_colliders(poles) && scene.world.set_profiling(true) && avatar.grab_spring(0, grab));
    const Snapshot snapshot = scene.after_seconds(1);
    AetherVolume hair[2];
    const size_t joint_count = GET(snapshot.volumes(avatar, AETHER_VOLUME_SPRING, hair));
    REQUIRE(joint_count == 2 && hair[hair[1].bone == HAIR_TIP].capsule.end[0] > 0.05f && avatar.release_spring(0));

    auto ray = defaults<AetherRay>();
    ray.origin[1] = 1.2f;
    ray.origin[2] = -3;
    ray.radius = 0.05f;
    const AetherRayHit hit = GET(snapshot.cast_ray(ray));
    REQUIRE(hit.avatar.id == AetherAvatar(avatar).id);

    vector<AetherPassProfile> passes(GET(scene.world.profile({})));
    vector<AetherDebugLine> lines(GET(avatar.debug_lines({})));
    const size_t pass_count = GET(scene.world.profile(passes)), line_count = GET(avatar.debug_lines(lines));
    REQUIRE(pass_count > 0 && line_count > 0 && passes[0].name[0]);
}

static void appearance_reaches_a_crowd(const Model &figure) {
    Scene scene(figure);
    Avatar copy = GET(scene.world.create_avatar(figure));
    const uint64_t revision = GET(scene.avatar.appearance_revision());
    REQUIRE(scene.avatar.set_morph(0, 0.5f) && GET(scene.avatar.appearance_revision()) != revision);
    const vector<uint8_t> message = GET(scene.avatar.write_appearance());
    REQUIRE(copy.receive_appearance(message));

    const Snapshot snapshot = scene.after_seconds(1);
    const AetherAvatar avatars[] = {scene.avatar, copy};
    float weights[4];
    AetherMatrix palettes[2 * BONE_COUNT];
    AetherTransform bones[2 * BONE_COUNT];
    size_t starts[3];
    AetherStatus statuses[2];
    REQUIRE(snapshot.crowd_morph_weights(avatars, weights, starts) && weights[starts[1]] == 0.5f);
    REQUIRE(snapshot.crowd_palettes(avatars, palettes, starts, statuses) && starts[1] == GET(figure.info()).joint_count);
    REQUIRE(snapshot.crowd_bones(avatars, AETHER_RELATIVE_TO_ROOT, bones, starts));
    NEAR(bones[starts[1] + HEAD].translation[1], 1.55, 1e-3);
}

int main() {
    const Model figure = load("tests/frozen/v1/figure.aavatar");
    model_is_ready_to_draw(figure);
    textures_are_read_with_their_mips(load("tests/frozen/v2/optimized.aavatar"));
    skeletal_mesh_has_each_draw(figure);
    quads_run_clockwise_from_the_top_left();
    gpu_helpers_need_no_device(figure);
    optimiser_runs_and_can_be_cancelled(figure);
    body_and_face_take_the_new_inputs(figure);
    passenger_sits_and_holds_on(figure);
    avatar_is_touched_and_inspected(figure);
    appearance_reaches_a_crowd(figure);
}

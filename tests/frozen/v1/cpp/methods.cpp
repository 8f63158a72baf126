// Calls each method of the first release's C++ binding that scene.cpp does not: `methods AVATAR`, on the built-in avatar.
// Results are kept in variables of their released types, so that a changed type does not compile.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "aether_avatar.hpp"

using aether::Avatar, aether::Bytes, aether::Model, aether::Result, aether::Snapshot, aether::Span, aether::Status;
using aether::defaults, aether::Vector3, aether::World;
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

constexpr uint32_t FULL = AETHER_TIER_FULL_MESH;

static AetherPose at(float x, float y, float z) { return {{x, y, z}, {0, 0, 0, 1}}; }

static AetherTrackingFrame t_pose(float head, float reach, float shoulders) {
    auto frame = defaults<AetherTrackingFrame>();
    aether::set_tracker(frame, AETHER_TRACKER_HEAD, at(0, head, 0));
    aether::set_tracker(frame, AETHER_TRACKER_LEFT_HAND, at(reach, shoulders, 0));
    aether::set_tracker(frame, AETHER_TRACKER_RIGHT_HAND, at(-reach, shoulders, 0));
    return frame;
}

// One avatar, after its first update.
struct Scene {
    const Model &model;
    const AetherModelInfo info = GET(model.info());
    World world = GET(World::create());
    Avatar avatar = GET(world.create_avatar(model));

    explicit Scene(const Model &worn) : model(worn) { REQUIRE(world.update(0)); }
    Snapshot after(float dt) {
        REQUIRE(world.update(dt));
        return GET(world.snapshot());
    }
    uint32_t index(uint32_t human_bone) const { return GET(model.find_human_bone(human_bone)); }
    AetherTransform bone(uint32_t human_bone) const { return GET(avatar.bone(index(human_bone))); }
};

static void model_shows_its_content(const Model &model, Bytes file) {
    const AetherModelInfo info = GET(model.info());
    const AetherMeta meta = GET(model.meta());
    const AetherStats stats = GET(model.stats());
    const std::string name = GET(model.text(AETHER_TEXT_NAME));
    REQUIRE(name == "Pip" && meta.author_count > 0 && stats.triangles * 3 == info.index_count);
    REQUIRE(GET(model.text(AETHER_TEXT_EXPRESSION_NAME, GET(model.find_expression("aa")))) == "aa");

    const vector<AetherRigBone> bones = GET(model.bones());
    const vector<AetherJoint> joints = GET(model.joints());
    const vector<AetherClip> clips = GET(model.clips());
    const vector<AetherMesh> meshes = GET(model.meshes());
    const vector<AetherSubmesh> submeshes = GET(model.submeshes());
    const vector<Vector3> positions = GET(model.attribute<Vector3>(AETHER_ATTRIBUTE_POSITION));
    const vector<AetherMorph> morphs = GET(model.morphs());
    const vector<AetherVertexDelta> deltas = GET(model.morph_deltas(0));
    REQUIRE(bones.size() == info.bone_count && joints.size() == info.joint_count && clips.size() == info.clip_count);
    REQUIRE(meshes.size() == info.mesh_count && submeshes.size() == info.submesh_count);
    REQUIRE(positions.size() == info.vertex_count && deltas.size() == morphs[0].delta_count);

    const vector<AetherMaterial> materials = GET(model.materials());
    const vector<AetherTextureBinding> bindings = GET(model.texture_bindings(0));
    const vector<AetherTexture> textures = GET(model.textures());
    const vector<uint8_t> png = GET(model.image(0)), texel = GET(model.decode_image(0, 1));
    REQUIRE(materials.size() == info.material_count && bindings.at(0).texture < textures.size());
    REQUIRE(std::memcmp(png.data(), "\x89PNG", 4) == 0 && texel.size() == 4);

    const vector<std::string> external = GET(Model::list_external(file));
    const vector<uint8_t> saved = GET(model.save()), atlas = GET(model.bake_atlas()), gpu_mesh = GET(model.gpu_mesh(FULL));
    REQUIRE(external.empty() && GET(Model::load(saved, Model::Options(defaults<AetherLoadOptions>()))).indices().value == *model.indices());
    REQUIRE(atlas.size() == 4 * AETHER_ATLAS_SIZE * AETHER_ATLAS_SIZE && !gpu_mesh.empty());
    REQUIRE(GET(model.with_simplified(GET(model.simplified_view()))).info()->vertex_count == info.vertex_count);

    const vector<aether::Section> sections = GET(aether::sections(model, false));
    REQUIRE(sections.at(0).mesh == 0 && sections[0].material == submeshes[0].material && sections[0].uvs.size() == sections[0].vertices.size());
    const aether::Drawable drawable = GET(aether::Drawable::load(file, defaults<AetherLoadOptions>(), AETHER_RATING_C, 8));
    const aether::Surface &surface = drawable.surfaces.at(0);
    REQUIRE(drawable.vertex_count(FULL) == info.vertex_count && surface.material.shading == materials[0].shading);
    REQUIRE(drawable.textures.at(surface.texture).texture.image < info.image_count);
}

static void owners_pass_to_and_from_c() {
    const AetherRigBone root = {AETHER_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    auto arrays = defaults<AetherModelArrays>();
    arrays.bones = &root;
    arrays.bone_count = 1;
    const AetherModel raw = GET(Model::create(arrays)).release();
    Model model(raw);
    REQUIRE(model.info()->bone_count == 1);
    aether::Owner<AetherModel> &owner = model;
    owner.reset();
    const Status status = aether_model_destroy(raw);
    REQUIRE(!model && !status && status.code == AETHER_STATUS_INVALID_HANDLE && Status());

    float numbers[] = {1, 2, 3};
    const Span<float> span(numbers);
    REQUIRE(span.data() == numbers && span.size() == 3 && span.end() - span.begin() == 3 && span[2] == 3);
    REQUIRE(aether::as_bytes(numbers).size() == sizeof numbers);
}

static void body_is_calibrated_and_walks(const Model &model) {
    Scene scene(model);
    Avatar &avatar = scene.avatar;
    const AetherTrackingFrame frame = t_pose(1.7f, 0.8f, 1.48f);
    REQUIRE(avatar.calibrate(frame) && avatar.calibrate(frame, AETHER_CALIBRATION_HEIGHT));
    const vector<uint8_t> saved = GET(avatar.save_calibration());
    REQUIRE(avatar.load_calibration(saved));
    const AetherCalibrationInfo calibration = GET(avatar.calibration());
    NEAR(calibration.eye_height, 1.7, 1e-4);
    REQUIRE(avatar.set_tracking(frame) && avatar.set_eye_height(0.85f) && scene.world.update(0.01f));
    const AetherViewpoint view = GET(avatar.viewpoint());
    NEAR(view.play_scale, 0.5, 1e-4);

    const AetherGround ground = {{0, 0, 0}, {0, 1, 0}};
    REQUIRE(avatar.set_eye_height(0) && avatar.set_ground(ground, ground) && avatar.set_body_config(defaults<AetherBodyConfig>()));
    for (int step = 0; step < 200; step++) REQUIRE(avatar.move_root(at(0, 0, 0.01f * float(step))) && scene.world.update(0.01f));
    const AetherFootstep footstep = GET(scene.world.poll_footstep());
    REQUIRE(footstep.avatar.id == AetherAvatar(avatar).id);

    const Vector3 joints[26] = {};
    const float curls[5] = {0, 0.6f, 0, 0, 0};
    const AetherJointConstraint limits[] = {{scene.index(AETHER_HUMAN_BONE_LEFT_LOWER_ARM), {0, 0, 0}, {2, 0, 0}, 0}};
    REQUIRE(avatar.set_hand_joints(AETHER_SIDE_LEFT, joints) && avatar.clear_hand_joints(AETHER_SIDE_LEFT));
    REQUIRE(avatar.set_finger_curls(AETHER_SIDE_LEFT, curls) && avatar.set_joint_constraints(limits) && avatar.update_late());

    REQUIRE(avatar.set_root(at(0, 0, 0)) && scene.world.solve(0.01f));
    AetherTransform head = scene.bone(AETHER_HUMAN_BONE_HEAD);
    head.translation[1] = 2;
    REQUIRE(avatar.override_bone(scene.index(AETHER_HUMAN_BONE_HEAD), head) && scene.world.finish());
    NEAR(scene.bone(AETHER_HUMAN_BONE_HEAD).translation[1], 2, 1e-3);
}

static void face_talks_and_looks(const Model &model) {
    Scene scene(model);
    Avatar &avatar = scene.avatar;
    aether::Voice voice = GET(aether::Voice::create(16000, 1));
    const float floats[160] = {}, shapes[52] = {};
    const int16_t integers[160] = {};
    REQUIRE(avatar.set_voice(voice) && voice.push(floats) && voice.push(integers) && avatar.set_voice(AetherVoice{}));
    REQUIRE(avatar.set_face_tracking(shapes) && avatar.clear_face_tracking() && avatar.set_behavior(defaults<AetherBehavior>()));
    REQUIRE(avatar.look_along({0, 0, 1}, {0, 0, 1}) && avatar.look_at({1, 1, 2}) && avatar.look_ahead());

    const uint32_t happy = GET(model.find_expression("happy"));
    REQUIRE(avatar.set_expression(happy, 1) && avatar.set_morph(0, 1) && avatar.set_mesh_shown(0, false));
    const Snapshot snapshot = scene.after(0.1f);
    vector<float> expressions(scene.info.expression_count), morphs(scene.info.morph_count);
    vector<uint8_t> shown(scene.info.mesh_count);
    const size_t count = GET(snapshot.expression_weights(avatar, expressions));
    REQUIRE(count == expressions.size() && expressions[happy] == 1);
    REQUIRE(snapshot.morph_weights(avatar, morphs) && morphs[0] == 1);
    REQUIRE(snapshot.shown_meshes(avatar, shown) && !shown[0] && shown[1]);
    REQUIRE(GET(snapshot.material_values(avatar, Span<AetherMaterialValue>())) == 0);
    const AetherVisemes visemes = GET(snapshot.visemes(avatar));
    REQUIRE(visemes.weights[AETHER_VISEME_AA] == 0);
}

static void graphs_clips_and_packets_move_it(const Model &model) {
    Scene scene(model), copy(model);
    Avatar &avatar = scene.avatar;
    const Model figure = [] {
        std::ifstream in("tests/frozen/v1/figure.aavatar", std::ios::binary);
        return GET(Model::load(vector<uint8_t>(std::istreambuf_iterator<char>(in), {})));
    }();
    const AetherNamedClip clips[] = {{"wave", figure, 0, 0}};
    const aether::Graph graph = GET(aether::Graph::create(R"({"parameters": {"go": "trigger"}, "layers": [{
        "states": [{"name": "a", "clip": "wave"}, {"name": "b", "clip": "walk", "root_motion": true, "events": [["step", 0.25]]}],
        "transitions": [{"from": "a", "to": "b", "when": ["go"], "duration": 2, "curve": "linear"}]}]})", clips));
    REQUIRE(avatar.set_graph(GET(aether::Graph::create())) && avatar.set_graph(graph));
    REQUIRE(avatar.set_parameter(GET(graph.find_parameter("go")), 1) && scene.world.update(0.5f));
    AetherStateWeight weights[2];
    REQUIRE(GET(avatar.state_weights(0, weights)) == 2 && weights[1].weight == 0.25f);
    const AetherAnimationEvent event = GET(scene.world.poll_animation_event());
    const AetherTransform motion = GET(avatar.take_root_motion());
    REQUIRE(event.event == GET(graph.find_event("step")) && motion.translation[2] > 0);

    vector<AetherTransform> pose(scene.info.bone_count);
    REQUIRE(avatar.set_clip(figure, 0, 0.5f) && scene.after(0).bones(avatar, AETHER_RELATIVE_TO_PARENT, pose));
    pose[scene.index(AETHER_HUMAN_BONE_HIPS)].translation[1] = 0.3f;
    REQUIRE(avatar.clear_animation() && avatar.set_base_pose(pose) && scene.world.update(0.01f));
    uint8_t packet[AETHER_PACKET_CAPACITY];
    const size_t size = GET(avatar.write_packet(AETHER_PACKET_QUALITY_TOP, AETHER_PACKET_PART_GAZE, packet));
    const AetherAvatar receivers[] = {copy.avatar};
    const AetherPacket packets[] = {{packet, size}};
    REQUIRE(copy.avatar.receive_packet({packet, size}) && copy.world.receive_packets(receivers, packets) && copy.world.update(0));
    NEAR(copy.bone(AETHER_HUMAN_BONE_HIPS).translation[1], 0.3, 0.01);
    const float delay = GET(copy.avatar.packet_delay());
    REQUIRE(delay > 0);
}

static void every_route_gives_the_same_vertices(const Model &model) {
    Scene scene(model);
    Avatar &avatar = scene.avatar;
    REQUIRE(avatar.set_model(model) && avatar.pin_tier(FULL));
    const Snapshot snapshot = scene.after(0.01f);
    const auto layout = defaults<AetherVertexLayout>();
    const uint32_t size = scene.info.vertex_count * uint32_t(sizeof(AetherSkinnedVertex));
    vector<uint8_t> skinned(size), read(size), polled(size), batched(size);
    const AetherCpuTarget targets[] = {{avatar, FULL, size, batched.data()}};
    AetherStatus each[1];
    REQUIRE(GET(snapshot.skin(avatar, FULL, &layout, skinned)) == size && GET(avatar.read_vertices(FULL, &layout, read)) == size);
    REQUIRE(GET(avatar.poll_vertices(FULL, &layout, polled)) == 0 && scene.world.skin(targets) && scene.world.skin(targets, &layout, each));
    REQUIRE(skinned != vector<uint8_t>(size) && read == skinned && polled == skinned && batched == skinned);

    vector<AetherMatrix> palette(scene.info.joint_count);
    REQUIRE(GET(snapshot.palette(avatar, palette)) == palette.size() && GET(snapshot.first_person_palette(avatar, palette)) == palette.size());
    const vector<uint8_t> spirv = GET(aether::Skinner::shader_code(AETHER_SHADER_SPIR_V));
    REQUIRE(std::memcmp(spirv.data(), "\x03\x02\x23\x07", 4) == 0);
    // It has no Vulkan device to submit to.
    aether::Skinner skinner = GET(aether::Skinner::create(defaults<AetherSkinnerConfig>()));
    REQUIRE(!skinner.submit(snapshot, Span<const AetherGpuTarget>()));
}

static void crowd_is_set_in_batches(const Model &model) {
    World world = GET(World::create());
    const AetherWorldInfo info = GET(world.info());
    const AetherWarning warning = GET(world.poll_warning());
    REQUIRE(info.backend == AETHER_BACKEND_CPU && warning.kind == AETHER_WARNING_NONE && world.admit(model));
    REQUIRE(world.set_job_dispatcher([](void *, AetherJobs jobs) { REQUIRE(World::run_jobs(jobs)); }, nullptr));

    const Avatar near = GET(world.create_avatar(model)), far = GET(world.create_avatar(model));
    const AetherAvatar ids[] = {near, far};
    const World::Avatars avatars(ids);
    const AetherPose roots[] = {at(0, 0, 50), at(0, 0, 200)};
    const AetherTrackingFrame frames[] = {t_pose(1.2f, 0.5f, 1), t_pose(1.2f, 0.5f, 1)};
    const AetherVisemes visemes[2] = {};
    const uint8_t seen[] = {1, 1};
    const Vector3 cameras[] = {{0, 1.3f, 0}};
    AetherStatus statuses[2];
    const World::Statuses each(statuses);
    REQUIRE(world.shift_origin({1, 0, 0}) && world.set_wind({1, 0, 0}) && world.set_cameras(cameras));
    REQUIRE(world.set_roots(avatars, roots, each) && world.move_roots(avatars, roots, each) && world.set_seen(avatars, seen, each));
    REQUIRE(world.set_tracking(avatars, frames, each) && world.set_visemes(avatars, visemes, each) && world.update(0.01f));

    const Snapshot snapshot = GET(world.snapshot());
    AetherAvatarState states[2];
    AetherBillboard billboards[2];
    AetherDot dots[2];
    REQUIRE(snapshot.states(avatars, states, each) && states[0].tier == AETHER_TIER_BILLBOARD && states[1].tier == AETHER_TIER_DOT);
    REQUIRE(GET(snapshot.billboards(cameras[0], billboards)) == 1 && GET(snapshot.dots(dots)) == 1);
}

static AetherIkBone joint(float x, float y, uint32_t parent) { return {at(x, y, 0), 0.1f, parent}; }

static void stages_need_no_world() {
    // A 3-4-5 triangle.
    AetherIkBone chain[] = {joint(0, 0, 0), joint(3, 0, 0), joint(7, 0, 0)};
    const auto config = defaults<AetherFabrikConfig>();
    const float rotation[] = {0, 0, 0, 1};
    const AetherIkResult result = GET(aether::solve_chain(chain, {5, 0, 0}));
    REQUIRE(result.reached && aether::solve_chain(chain, {5, 0, 0}, rotation, &config));
    NEAR(chain[1].pose.position[0], 1.8, 1e-3);

    const char *const names[] = {"Hips", "Spine", "Head", "LeftArm", "LeftForeArm", "LeftHand", "RightArm", "RightForeArm", "RightHand"};
    AetherIkBone bones[] = {
        joint(0, 1, AETHER_NONE), joint(0, 1.2f, 0),      joint(0, 1.5f, 1),
        joint(0.2f, 1.4f, 1),     joint(0.45f, 1.4f, 3),  joint(0.7f, 1.4f, 4),
        joint(-0.2f, 1.4f, 1),    joint(-0.45f, 1.4f, 6), joint(-0.7f, 1.4f, 7),
    };
    float lengths[9];
    const AetherProportions user = GET(aether::calibrate_skeleton(AETHER_SPACE_GLTF, t_pose(1.8f, 0.77f, 1.65f), names, bones, lengths));
    NEAR(user.arm_span, 1.54, 1e-4);
    REQUIRE(GET(aether::solve_skeleton(AETHER_SPACE_GLTF, t_pose(1.5f, 0.5f, 1.3f), names, bones)).reached);

    AetherVisemes closed = {}, open = {};
    open.weights[AETHER_VISEME_AA] = 1;
    NEAR(GET(aether::smooth_visemes(closed, open, 0.05f, 0.05f)).weights[AETHER_VISEME_AA], 0.95, 0.01);
    float weights[] = {0.2f, 0.9f, 0.6f};
    REQUIRE(aether::limit_morph_weights(2, weights) && weights[0] == 0 && weights[2] == 0.6f);
    const auto lod = defaults<AetherLodConfig>();
    REQUIRE(GET(aether::select_tier(1, FULL)) == FULL && GET(aether::select_tier(1000, FULL, &lod)) == AETHER_TIER_DOT);

    auto stats = defaults<AetherStats>();
    auto budget = defaults<AetherBudget>();
    stats.triangles = budget.triangles[0] + 7;
    const std::string advice = GET(aether::advise(stats, AETHER_RATING_S, &budget));
    REQUIRE(GET(aether::rate(stats)) == AETHER_RATING_A && GET(aether::rate(stats, &budget)) == AETHER_RATING_A);
    REQUIRE(advice.find("7 triangles") != std::string::npos);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    std::ifstream in(argv[1], std::ios::binary);
    const vector<uint8_t> file(std::istreambuf_iterator<char>(in), {});
    const Model model = GET(Model::load(file));
    model_shows_its_content(model, file);
    owners_pass_to_and_from_c();
    body_is_calibrated_and_walks(model);
    face_talks_and_looks(model);
    graphs_clips_and_packets_move_it(model);
    every_route_gives_the_same_vertices(model);
    crowd_is_set_in_batches(model);
    stages_need_no_world();
}

// The C++ binding: `scene AVATAR OUT` plays the scene of scene.c, and then checks what the binding adds to C.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "aether_avatar.hpp"

using namespace aether;

static void require(bool holds, const char *claim, int line) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s (last message: %s)\n", line, claim, error_message().c_str());
    std::exit(1);
}
#define REQUIRE(...) require(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)

static_assert(!std::is_copy_constructible_v<Model> && !std::is_copy_assignable_v<World> && std::is_nothrow_move_constructible_v<Avatar>);

template <class T> static T in_space(uint32_t space) {
    T own = defaults<T>();
    own.space = space;
    return own;
}

static AetherPose at(float x, float y, float z) { return {{x, y, z}, {0, 0, 0, 1}}; }

static std::vector<AetherSkinnedVertex> play(const Model &model) {
    World world = *World::create(in_space<AetherWorldConfig>(AETHER_SPACE_UNITY));
    Avatar avatar = *world.create_avatar(model);
    Speaker speaker;
    REQUIRE(world.update(0) && avatar.calibrate_by_height(1.5f));
    for (int frame = 0; frame < 32; frame++) {
        float samples[250], time = float(frame) / 64;
        for (int index = 0; index < 250; index++) samples[index] = float(index % 125 - 62) / 256;
        auto trackers = defaults<AetherTrackingFrame>();
        set_tracker(trackers, AETHER_TRACKER_HEAD, at(0, 1.5f - time / 2, 0));
        set_tracker(trackers, AETHER_TRACKER_LEFT_HAND, at(-0.25f, 1 + time, 0.25f));
        set_tracker(trackers, AETHER_TRACKER_RIGHT_HAND, at(0.25f, 0.75f, time / 2));
        REQUIRE(speaker.push(avatar, samples, 16000, 1) && avatar.set_tracking(trackers) && avatar.move_root(at(0, 0, time)));
        REQUIRE(world.update(1.0f / 64));
    }
    std::vector<AetherSkinnedVertex> vertices(model.info()->vertex_count);
    REQUIRE(world.snapshot()->skin(avatar, AETHER_TIER_FULL_MESH, vertices));
    return vertices;
}

static void owners_release_once_and_in_any_order(Bytes file) {
    AetherModel raw;
    Avatar avatar;
    {
        Model first = *Model::load(file), second = std::move(first);
        REQUIRE(!first && second && first.info().code == AETHER_STATUS_INVALID_HANDLE);
        raw = second;
        World world = *World::create();
        avatar = *world.create_avatar(second);
        const AetherAvatar ids[] = {avatar, avatar};
        const AetherPose roots[] = {at(1, 2, 3)};
        REQUIRE(!world.set_roots(ids, roots) && world.set_roots({ids, 1}, roots) && world.update(0));
        REQUIRE(world.snapshot()->state(avatar)->root.position[2] == 3);
    }
    REQUIRE(aether_model_destroy(raw) == AETHER_STATUS_INVALID_HANDLE && avatar.clear_tracking().code == AETHER_STATUS_INVALID_HANDLE);
    const auto broken = Drawable::load({file.data(), 100}, defaults<AetherLoadOptions>(), AETHER_RATING_C, 64);
    REQUIRE(broken.code == AETHER_STATUS_INVALID_DATA && !broken->model && !broken->refusal.empty());
}

static void draws_have_constants_and_textures(Bytes file) {
    const auto model = Model::load(file);
    auto world = World::create();
    const auto avatar = world->create_avatar(*model);
    const auto at_rest = *model->material_constants();
    std::vector<uint8_t> constants(at_rest.size());
    REQUIRE(world->update(0) && *world->snapshot()->material_constants(*avatar, constants) == at_rest.size() && constants == at_rest);
    const AetherTextureUpload upload = model->texture_uploads(8)->at(model->draws()->at(0).uploads[AETHER_SLOT_BASE_COLOR]);
    std::vector<uint8_t> texels(upload.byte_count);
    const auto report = model->decode_texture(0, 8, texels);
    REQUIRE(report && !report->is_neutral && texels.back() == 255);
    REQUIRE(shading_source(AETHER_SHADER_MSL)->find("aether_shade(") != std::string::npos);
}

static void sections_hold_every_triangle(Bytes file) {
    const auto own = Drawable::load(file, defaults<AetherLoadOptions>(), AETHER_RATING_C, 64);
    REQUIRE(own && !own->textures.empty() && own->surfaces.size() == own->info.material_count);
    for (const Pixels &pixels : own->textures) REQUIRE(pixels.width <= 64 && pixels.rgba.size() == 4 * pixels.width * pixels.height);
    const auto corners = [&](uint32_t tier, bool is_first_person) {
        std::vector<uint32_t> all;
        for (const Section &section : own->sections(tier, is_first_person))
            for (uint32_t index : section.indices) all.push_back(section.vertices[index]);
        return all;
    };
    REQUIRE(corners(AETHER_TIER_FULL_MESH, false) == *own->model.indices());
    REQUIRE(corners(AETHER_TIER_SIMPLIFIED, false) == *own->model.simplified_view()->indices());
    size_t seen = 0, caps = 0;
    const auto submeshes = own->model.submeshes();
    for (uint32_t submesh = 0; submesh < submeshes->size(); submesh++) {
        seen += (*submeshes)[submesh].first_person_count;
        caps += own->model.first_person_cap(submesh)->size();
    }
    REQUIRE(caps > 0 && seen < own->info.index_count && corners(AETHER_TIER_FULL_MESH, true).size() == seen + caps);
    const auto strict = Drawable::load(file, defaults<AetherLoadOptions>(), AETHER_RATING_S, 64);
    REQUIRE(own->info.rating == AETHER_RATING_S ? bool(strict) : strict.code == AETHER_STATUS_BLOCKED && !strict->refusal.empty());
}

// An Unreal mesh faces +Y, and its component is turned and lowered to stand in its actor.
static void placed_rig_is_posed_and_talks() {
    Rig rig;
    const auto add = [&](const std::string &name, uint32_t parent, float x, float z) {
        rig.bones.push_back({parent, {{x, 0, z}, {0, 0, 0, 1}, {1, 1, 1}}});
        rig.bone_names.push_back(name);
        return uint32_t(rig.bones.size() - 1);
    };
    const uint32_t pelvis = add("pelvis", add("root", AETHER_NONE, 0, 0), 0, 100), spine = add("spine_01", pelvis, 0, 20);
    const uint32_t head = add("head", add("neck_01", spine, 0, 30), 0, 10);
    uint32_t left_hand = 0;
    for (const float side : {-1.f, 1.f}) {
        const std::string end = side > 0 ? "_l" : "_r";
        left_hand = add("hand" + end, add("lowerarm" + end, add("upperarm" + end, spine, 18 * side, 25), 28 * side, 0), 26 * side, 0);
        add("foot" + end, add("calf" + end, add("thigh" + end, pelvis, 10 * side, -5), 0, -43), 0, -43);
    }
    rig.morph_names = {"Frown", "viseme_aa"};
    rig.placement = {{0, 0, -2}, {0, 0, -std::sqrt(0.5f), std::sqrt(0.5f)}, {1, 1, 1}};
    const auto model = rig.create_model(in_space<AetherLoadOptions>(AETHER_SPACE_UNREAL));
    REQUIRE(model);

    World world = *World::create(in_space<AetherWorldConfig>(AETHER_SPACE_UNREAL));
    Avatar avatar = *world.create_avatar(*model);
    RigPose pose;
    pose.read(*world.snapshot(), avatar, *model);
    REQUIRE(pose.bones.empty());
    auto trackers = defaults<AetherTrackingFrame>();
    set_tracker(trackers, AETHER_TRACKER_HEAD, at(0, 0, 150));
    set_tracker(trackers, AETHER_TRACKER_LEFT_HAND, at(25, -30, 160));
    AetherVisemes visemes{};
    visemes.weights[AETHER_VISEME_AA] = 1;
    REQUIRE(avatar.set_tracking(trackers) && avatar.set_visemes(visemes) && world.update(1) && world.update(0.25f));
    pose.read(*world.snapshot(), avatar, *model);
    REQUIRE(pose.bones.size() == rig.bones.size() && std::abs(pose.placement.translation[2] + 2) < 1e-4);
    const float *hand = pose.bones[left_hand].translation;
    REQUIRE(std::hypot(hand[0] - 25, hand[1] + 30, hand[2] - 160) < 1 && std::abs(pose.bones[head].translation[2] - 150) < 1);
    REQUIRE(pose.morph_weights[0] == 0 && pose.morph_weights[1] > 0.9);
}

static void plan_grows_to_fit(const Model &model) {
    World world = *World::create(in_space<AetherWorldConfig>(AETHER_SPACE_UNITY));
    Avatar avatar = *world.create_avatar(model);
    AetherGpuTarget targets[] = {defaults<AetherGpuTarget>()};
    targets[0].avatar = avatar;
    targets[0].output_size = model.gpu_layout(AETHER_TIER_FULL_MESH, 0)->size;
    Skinner skinner = *Skinner::create();
    Plan plan;
    REQUIRE(world.update(0) && skinner.plan(*world.snapshot(), targets, plan));
    REQUIRE(plan.dispatches.size() == 1 && plan.data.size() > 48 * model.info()->joint_count);
    REQUIRE(skinner.plan(*world.snapshot(), targets, plan) && plan.dispatches.empty());

    targets[0].output_size = 0;
    REQUIRE(!skinner.plan(*world.snapshot(), targets, plan) && skinner.failures()->size() == 1);
    REQUIRE(skinner.upload(model).code == AETHER_STATUS_INVALID_ARGUMENT);
}

static void view_and_fingers_can_be_set(const Model &model) {
    World world = *World::create(in_space<AetherWorldConfig>(AETHER_SPACE_UNITY));
    Avatar avatar = *world.create_avatar(model);
    const float usual = avatar.viewpoint()->eye_height;
    REQUIRE(avatar.set_viewpoint({0, 1.25f, 0.1f}) && std::abs(avatar.viewpoint()->eye_height - 1.25f) < 1e-4f);
    REQUIRE(avatar.clear_viewpoint() && avatar.viewpoint()->eye_height == usual);
    const uint32_t finger = *model.find_human_bone(AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL);
    REQUIRE(avatar.set_finger_spread(AETHER_SIDE_LEFT, 0) && world.update(0));
    const float together = avatar.bone(finger)->translation[2];
    REQUIRE(avatar.set_finger_spread(AETHER_SIDE_LEFT, 1) && world.update(0) && avatar.bone(finger)->translation[2] > together + 0.005f);
}

static void crowd_is_read_end_to_end(const Model &model) {
    World world = *World::create(in_space<AetherWorldConfig>(AETHER_SPACE_UNITY));
    Avatar first = *world.create_avatar(model), second = *world.create_avatar(model);
    REQUIRE(second.set_morph(0, 0.25f) && second.set_eye_height(2 * first.viewpoint()->eye_height) && world.update(0));
    const AetherModelInfo info = *model.info();
    const AetherAvatar avatars[] = {first, second};
    const Snapshot snapshot = *world.snapshot();
    std::vector<AetherMatrix> palettes(2 * info.joint_count);
    std::vector<AetherTransform> bones(2 * info.bone_count);
    std::vector<float> weights(2 * info.morph_count);
    size_t starts[3];
    REQUIRE(snapshot.crowd_palettes(avatars, palettes, starts) && starts[1] == info.joint_count);
    REQUIRE(std::abs(palettes[starts[1]].rows[0] - 2 * palettes[0].rows[0]) < 1e-4);
    REQUIRE(snapshot.crowd_bones(avatars, AETHER_RELATIVE_TO_ROOT, bones, starts) && starts[2] == bones.size());
    REQUIRE(std::abs(bones.back().scale[1] - 2 * bones[starts[1] - 1].scale[1]) < 1e-4);
    REQUIRE(snapshot.crowd_morph_weights(avatars, weights, starts) && weights[0] == 0 && weights[starts[1]] == 0.25f);
    REQUIRE(!snapshot.crowd_morph_weights(avatars, weights, {starts, 2}));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3 && is_library_compatible());
    std::ifstream in(argv[1], std::ios::binary);
    const std::vector<uint8_t> file(std::istreambuf_iterator<char>(in), {});
    const auto model = Model::load(file, in_space<AetherLoadOptions>(AETHER_SPACE_UNITY));
    REQUIRE(model);
    const auto vertices = play(*model);
    std::ofstream(argv[2], std::ios::binary).write(reinterpret_cast<const char *>(vertices.data()), std::streamsize(vertices.size() * sizeof vertices[0]));
    owners_release_once_and_in_any_order(file);
    draws_have_constants_and_textures(file);
    sections_hold_every_triangle(file);
    placed_rig_is_posed_and_talks();
    plan_grows_to_fit(*model);
    view_and_fingers_can_be_set(*model);
    crowd_is_read_end_to_end(*model);
}

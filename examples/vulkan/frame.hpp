// Draws a snapshot's avatars, which all wear one model, for any number of cameras.
#pragma once

#include "look.hpp"

// A place in the engine's skinned buffer for each mesh tier that shows. In a fade an avatar may show both.
inline std::vector<AetherGpuTarget> mesh_targets(AetherSnapshot snapshot, AetherModel model, const std::vector<AetherAvatar> &avatars,
                                                 const Buffer &skinned) {
    const uint32_t sizes[] = {skinned_layout(model, AETHER_TIER_FULL_MESH).size, skinned_layout(model, AETHER_TIER_SIMPLIFIED).size};
    std::vector<AetherGpuTarget> targets;
    for (size_t index = 0; index < avatars.size(); index++) {
        AetherAvatarState state;
        check(aether_snapshot_get_states(snapshot, &avatars[index], 1, &state, sizeof state, nullptr));
        for (uint32_t tier : {AETHER_TIER_FULL_MESH, AETHER_TIER_SIMPLIFIED}) {
            if (!state.seen || (tier != state.tier && tier != state.previous_tier)) continue;
            AetherGpuTarget target;
            check(aether_gpu_target_default(&target, sizeof target));
            target.avatar = avatars[index];
            target.tier = tier;
            target.output_buffer = skinned.id();
            target.output_offset = index * (sizes[0] + sizes[1]) + tier * sizes[0];
            target.output_size = sizes[tier];
            targets.push_back(target);
        }
    }
    return targets;
}

// The buffer that those are in.
inline Buffer skinned_buffer(const Device &device, AetherModel model, size_t avatars) {
    const size_t each = skinned_layout(model, AETHER_TIER_FULL_MESH).size + skinned_layout(model, AETHER_TIER_SIMPLIFIED).size;
    return Buffer(device, each * avatars, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, Buffer::OnDevice);
}

struct Frame {
    Renderer &renderer;
    const Look &look;
    AetherSnapshot snapshot;
    // Already skinned.
    const std::vector<AetherGpuTarget> &targets;
    Vec3 to_light;
    // The clock of UV animation.
    float seconds;

    // `wearer` is the avatar from whose eyes the camera looks, if there is one. A mirror's camera has none.
    void draw(const Camera &camera, AetherAvatar wearer = {}) const {
        draw_cards(camera);
        std::vector<MeshDraw> draws;
        for (const AetherGpuTarget &target : targets) add_draws(target, draws);
        // By queue, and blended avatars from back to front. An avatar's own draws keep their order.
        auto order = [&](const MeshDraw &draw) {
            const float distance = draw.call->permutation & AETHER_DRAW_BLEND ? dot(draw.uniforms.position, camera.forward) : 0;
            return std::pair(draw.call->queue, -distance);
        };
        std::stable_sort(draws.begin(), draws.end(), [&](const MeshDraw &a, const MeshDraw &b) { return order(a) < order(b); });
        for (const MeshDraw &draw : draws) draw_mesh(draw, camera, draw.target->avatar.id == wearer.id);
    }

  private:
    struct MeshDraw {
        const AetherGpuTarget *target;
        const AetherDrawCall *call;
        VkDescriptorSet textures;
        DrawUniforms uniforms;
        uint32_t material_offset;
    };

    // An avatar's place, and its tier's part in a fade.
    DrawUniforms uniforms_of(AetherAvatar avatar, uint32_t tier) const {
        AetherAvatarState state;
        check(aether_snapshot_get_states(snapshot, &avatar, 1, &state, sizeof state, nullptr));
        DrawUniforms uniforms{};
        uniforms.seconds = seconds;
        uniforms.to_light = normalize(to_light);
        uniforms.permutation = AETHER_DRAW_DEPTH_WRITE;
        uniforms.position = vec3(state.root.position);
        std::copy_n(state.root.rotation, 4, uniforms.rotation);
        uniforms.fade_weight = (tier == state.tier) * state.tier_blend + (tier == state.previous_tier) * (1 - state.tier_blend);
        uniforms.is_coarser = tier > std::min(state.tier, state.previous_tier);
        return uniforms;
    }

    void add_draws(const AetherGpuTarget &target, std::vector<MeshDraw> &draws) const {
        const uint32_t constants = renderer.reserve(look.constants_size);
        check(aether_snapshot_get_material_constants(snapshot, target.avatar, renderer.uniforms_at(constants), look.constants_size, nullptr));
        const auto shown = array_of<uint8_t>(aether_snapshot_get_shown_meshes, snapshot, target.avatar);
        const MeshTier &tier = look.tiers[target.tier];
        DrawUniforms uniforms = uniforms_of(target.avatar, target.tier);
        for (size_t index = 0; index < tier.draws.size(); index++) {
            const AetherDrawCall &call = tier.draws[index];
            const uint32_t material = constants + call.material * AETHER_MATERIAL_CONSTANTS_SIZE;
            uniforms.permutation = call.permutation;
            if (shown[call.mesh]) draws.push_back({&target, &call, tier.texture_sets[index], uniforms, material});
        }
    }

    void draw_mesh(const MeshDraw &draw, const Camera &camera, bool is_first_person) const {
        const VkCommandBuffer commands = renderer.device.commands;
        const MeshTier &tier = look.tiers[draw.target->tier];
        renderer.bind(Pipelines::Avatar, camera, draw.uniforms, draw.material_offset, draw.textures);
        const VkBuffer streams[] = {(VkBuffer)draw.target->output_buffer, tier.attributes->raw};
        const VkDeviceSize offsets[] = {draw.target->output_offset, 0};
        vkCmdBindVertexBuffers(commands, 0, 2, streams, offsets);
        vkCmdBindIndexBuffer(commands, tier.indices->raw, 0, VK_INDEX_TYPE_UINT32);

        const AetherSubmesh &submesh = tier.submeshes[draw.call->submesh];
        const MeshTier::Range cap = tier.caps[draw.call->submesh];
        vkCmdDrawIndexed(commands, is_first_person ? submesh.first_person_count : submesh.third_person_count, 1, submesh.first_index, 0, 0);
        if (is_first_person && cap.count > 0) vkCmdDrawIndexed(commands, cap.count, 1, cap.first, 0, 0);
    }

    // An engine would draw all of a model's billboards, and all dots, as instances.
    void draw_cards(const Camera &camera) const {
        auto draw_card = [&](const DrawUniforms &uniforms) {
            renderer.bind(Pipelines::Card, camera, uniforms, 0, look.atlas_set);
            vkCmdDraw(renderer.device.commands, 6, 1, 0, 0);
        };
        const float eye[] = {camera.eye.x, camera.eye.y, camera.eye.z};
        for (const AetherBillboard &billboard : array_of<AetherBillboard>(aether_snapshot_get_billboards, snapshot, eye)) {
            DrawUniforms uniforms = uniforms_of(billboard.avatar, AETHER_TIER_BILLBOARD);
            uniforms.position = vec3(billboard.center);
            uniforms.card_right = vec3(billboard.right);
            uniforms.card_up = vec3(billboard.up);
            std::copy_n(billboard.uv_top_left, 2, uniforms.card_face);
            std::copy_n(billboard.uv_bottom_right, 2, uniforms.card_face + 2);
            draw_card(uniforms);
        }
        for (const AetherDot &dot : array_of<AetherDot>(aether_snapshot_get_dots, snapshot)) {
            DrawUniforms uniforms = uniforms_of(dot.avatar, AETHER_TIER_DOT);
            uniforms.position = vec3(dot.position);
            uniforms.fade_weight = dot.weight;
            uniforms.card_right = camera.right * dot.radius;
            uniforms.card_up = camera.up * dot.radius;
            uniforms.is_dot = 1;
            std::copy_n(dot.color, 4, uniforms.card_face);
            draw_card(uniforms);
        }
    }
};

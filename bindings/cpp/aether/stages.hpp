// A frame's stages (IK, lip-sync, morphs, LOD and rating) as calls on plain data, with no world.
#pragma once

#include "core.hpp"

namespace aether {

// Moves a chain in place by FABRIK, until its last joint is at `target`. `rotation` is null, or a quaternion (x, y, z,
// w) for the last bone.
inline Result<AetherIkResult> solve_chain(Span<AetherIkBone> chain, Vector3 target, const float *rotation = nullptr,
                                          const AetherFabrikConfig *config = nullptr) {
    return detail::get_struct<AetherIkResult>(aether_fabrik_solve, config, &target.x, rotation, chain.data(),
                                              chain.size());
}

// Poses a humanoid from trackers. `bones` holds the rest pose before the call, and the solved pose after it. `space` is
// an `AETHER_SPACE_`, and `names` must have one name for each bone.
inline Result<AetherIkResult> solve_skeleton(uint32_t space, const AetherTrackingFrame &tracking,
                                             Span<const char *const> names, Span<AetherIkBone> bones) {
    const size_t count = detail::common_count(names.size(), bones.size());
    return detail::get_struct<AetherIkResult>(aether_skeleton_solve, space, &tracking, names.data(), bones.data(),
                                              count);
}

// Measures a user in a T-pose. If `lengths` is given, it gets each bone's length scaled to that user.
inline Result<AetherProportions> calibrate_skeleton(uint32_t space, const AetherTrackingFrame &tracking,
                                                    Span<const char *const> names, Span<const AetherIkBone> bones,
                                                    Span<float> lengths = {}) {
    size_t count = detail::common_count(names.size(), bones.size());
    if (lengths.data()) count = detail::common_count(count, lengths.size());
    return detail::get_struct<AetherProportions>(aether_skeleton_calibrate, space, &tracking, names.data(),
                                                 bones.data(), count, lengths.data());
}

// Moves `previous` toward `target` over `elapsed` seconds. 95% of a change takes `interpolation_time` seconds.
inline Result<AetherVisemes> smooth_visemes(const AetherVisemes &previous, const AetherVisemes &target, float elapsed,
                                            float interpolation_time) {
    return detail::get_value<AetherVisemes>(aether_visemes_smooth, &previous, &target, elapsed, interpolation_time);
}

// Zeroes all but the `max_active` weights of greatest magnitude, in place.
inline Status limit_morph_weights(uint32_t max_active, Span<float> weights) {
    return aether_morph_weights_limit(max_active, weights.data(), weights.size());
}

// Returns the `AETHER_TIER_` for a distance in metres, with hysteresis.
inline Result<uint32_t> select_tier(float distance, uint32_t previous_tier, const AetherLodConfig *config = nullptr) {
    return detail::get_value<uint32_t>(aether_lod_select, distance, previous_tier, config);
}

// Returns the `AETHER_RATING_` that `stats` earn.
inline Result<uint32_t> rate(const AetherStats &stats, const AetherBudget *budget = nullptr) {
    return detail::get_value<uint32_t>(aether_stats_rate, &stats, budget);
}

// Returns the cuts that would earn the rating `goal`, one on each line.
inline Result<std::string> advise(const AetherStats &stats, uint32_t goal, const AetherBudget *budget = nullptr) {
    return detail::get_text(aether_stats_get_advice, &stats, budget, goal);
}

} // namespace aether

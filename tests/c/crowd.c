// Tiers, billboards, dots and the host's own jobs from C.

#include "harness.h"

enum { COUNT = 100 };
static AetherJobs last_jobs;

static void dispatch(void *user, AetherJobs jobs) {
    ++*(int *)user;
    last_jobs = jobs;
    OK(aether_jobs_run(jobs));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    File file = read_file(argv[1]);
    Scene scene = open_scene(file, AETHER_SPACE_UNITY);
    AetherModel small, own;
    AetherModelInfo info;
    OK(aether_model_create_simplified_view(scene.model, &small));
    OK(aether_model_get_info(small, &info, sizeof info));
#ifdef WITHOUT_MESHOPT
    REQUIRE(info.index_count == scene.info.index_count);
#else
    REQUIRE(info.index_count * 3 < scene.info.index_count);
#endif
    REQUIRE(info.morph_count == scene.info.morph_count);
    OK(aether_model_create_with_simplified(scene.model, small, &own));
    OK(aether_model_destroy(small));
    OK(aether_model_destroy(own));
    size_t size;
    OK(aether_model_bake_atlas(scene.model, NULL, 0, &size));
    REQUIRE(size == 4 * AETHER_ATLAS_SIZE * AETHER_ATLAS_SIZE);

    // Pip is 1.3 m tall, so its tiers end at about 4, 24 and 81 m.
    AetherAvatar avatars[COUNT];
    for (int i = 0; i < COUNT; i++) {
        OK(aether_avatar_create(scene.world, scene.model, &avatars[i]));
        OK(aether_avatar_set_root(avatars[i], &(AetherPose){{0, 0, i < 2 ? 10.0f : i < 70 ? 50.0f : 200.0f}, {0, 0, 0, 1}}));
    }
    int dispatches = 0;
    const float camera[3] = {0, 1.3f, 0};
    OK(aether_world_set_cameras(scene.world, camera, 1));
    OK(aether_world_set_job_dispatcher(scene.world, dispatch, &dispatches));
    OK(aether_world_set_seen(scene.world, &avatars[2], (uint8_t[]){0}, 1, NULL));
    OK(aether_avatar_pin_tier(avatars[99], AETHER_TIER_FULL_MESH));
    REFUSED(aether_avatar_pin_tier(avatars[99], 4), INVALID_ARGUMENT, "AETHER_TIER");
    OK(aether_world_update(scene.world, 0.01f));
    REQUIRE(dispatches > 0);
    REFUSED(aether_jobs_run(last_jobs), INVALID_HANDLE, "stale");

    AetherSnapshot snapshot;
    AetherBillboard quads[COUNT];
    AetherDot dots[COUNT];
    AetherAvatarState states[3];
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    OK(aether_snapshot_get_billboards(snapshot, camera, quads, COUNT, sizeof *quads, &size));
    REQUIRE(size == 67 && quads[0].avatar.id == avatars[3].id && quads[0].center[2] == 50 && quads[0].right[0] > 0.5f);
    OK(aether_snapshot_get_dots(snapshot, dots, COUNT, sizeof *dots, &size));
    REQUIRE(size == 29 && dots[28].avatar.id == avatars[98].id && dots[0].weight == 1);
    OK(aether_snapshot_get_states(snapshot, avatars, 3, states, sizeof *states, NULL));
    REQUIRE((states[0].permutation & AETHER_PERMUTATION_TIER_MASK) == AETHER_TIER_SIMPLIFIED && states[0].permutation >> AETHER_PERMUTATION_INFLUENCES_SHIFT > 1);
    REQUIRE(states[0].posed && states[0].bounds_max[1] > 1.5f && !states[2].seen && !states[2].posed);

    {
        size_t starts[COUNT + 1];
        OK(aether_snapshot_get_crowd_palettes(snapshot, avatars, COUNT, NULL, 0, starts, NULL));
        AetherMatrix *all = calloc(starts[COUNT], sizeof *all);
        OK(aether_snapshot_get_crowd_palettes(snapshot, avatars, COUNT, all, starts[COUNT], starts, NULL));
        REQUIRE(starts[COUNT] == 3 * info.joint_count && all[starts[99]].rows[0] > 0.9f);
        free(all);
    }

    // One call reads many palettes. The unseen avatar has none, and a null handle fails alone.
    const AetherAvatar listed[4] = {avatars[0], avatars[2], {0}, avatars[99]};
    const size_t joints = info.joint_count;
    AetherMatrix *palettes = calloc(3 * joints, sizeof *palettes), *alone = palettes + 2 * joints;
    AetherStatus read[4];
    size_t starts[5];
    OK(aether_snapshot_get_crowd_palettes(snapshot, avatars, 3, NULL, 0, starts, NULL));
    REQUIRE(starts[3] == 2 * joints);
    REFUSED(aether_snapshot_get_crowd_palettes(snapshot, avatars, 3, palettes, joints, starts, NULL), BUFFER_TOO_SMALL, "needs");
    REFUSED(aether_snapshot_get_crowd_palettes(snapshot, listed, 4, palettes, 2 * joints, starts, read), INVALID_HANDLE, "item 2");
    REQUIRE(starts[0] == 0 && starts[1] == joints && starts[3] == joints && starts[4] == 2 * joints && read[3] == AETHER_STATUS_OK);
    OK(aether_snapshot_get_palette(snapshot, avatars[99], alone, joints, 0, NULL));
    REQUIRE(memcmp(palettes + starts[3], alone, joints * sizeof *alone) == 0 && alone[0].rows[0] > 0.9f);
    free(palettes);

    uint32_t bytes = info.vertex_count * sizeof(AetherSkinnedVertex);
    unsigned char *out = calloc(3, bytes);
    AetherStatus statuses[2];
    AetherCpuTarget targets[2] = {{avatars[0], AETHER_TIER_SIMPLIFIED, bytes, out}, {avatars[50], AETHER_TIER_SIMPLIFIED, bytes, out + bytes}};
    REFUSED(aether_world_skin(scene.world, NULL, targets, 2, statuses), INVALID_ARGUMENT, "item 1: the avatar was not posed");
    OK(aether_snapshot_skin(snapshot, avatars[0], AETHER_TIER_SIMPLIFIED, NULL, out + 2 * bytes, bytes, NULL));
    REQUIRE(statuses[0] == AETHER_STATUS_OK && memcmp(out, out + 2 * bytes, bytes) == 0 && memcmp(out, out + bytes, bytes) != 0);
    OK(aether_snapshot_release(snapshot));
    close_scene(scene);
    free(out);
    free(file.bytes);
    return 0;
}

// What an engine reads to draw an avatar, and models that come from the host or from `.aavatar`.
#include "harness.h"

static const char *text(AetherModel model, uint32_t kind, uint32_t index) {
    static char found[256];
    OK(aether_model_get_text(model, kind, index, found, sizeof found, NULL));
    return found;
}

static void every_triangle_has_vertices_uvs_and_a_texture(Scene scene) {
    AetherMesh meshes[8];
    AetherSubmesh submeshes[8];
    AetherMaterial materials[8];
    AetherTexture textures[8];
    uint32_t *indices = malloc(scene.info.index_count * sizeof *indices), drawn = 0;
    size_t count;
    OK(aether_model_get_meshes(scene.model, meshes, 8, sizeof *meshes, NULL));
    OK(aether_model_get_submeshes(scene.model, submeshes, 8, sizeof *submeshes, NULL));
    OK(aether_model_get_materials(scene.model, materials, 8, sizeof *materials, NULL));
    OK(aether_model_get_textures(scene.model, textures, 8, sizeof *textures, NULL));
    OK(aether_model_get_indices(scene.model, indices, scene.info.index_count, 0, NULL));
    OK(aether_model_get_attribute(scene.model, AETHER_ATTRIBUTE_UV, NULL, 0, 0, &count));
    REQUIRE(count == scene.info.vertex_count);

    for (AetherMesh *mesh = meshes; mesh < meshes + scene.info.mesh_count; mesh++) {
        AetherSubmesh submesh = submeshes[mesh->first_submesh];
        for (uint32_t index = 0; index < submesh.index_count; index++, drawn++) {
            REQUIRE(indices[submesh.first_index + index] - mesh->first_vertex < mesh->vertex_count);
        }
        REQUIRE(materials[submesh.material].shading == AETHER_SHADING_MTOON);
        AetherTextureBinding bindings[11];
        OK(aether_model_get_texture_bindings(scene.model, submesh.material, bindings, 11, sizeof *bindings, &count));
        REQUIRE(count > 0 && bindings[0].slot == AETHER_SLOT_BASE_COLOR);

        AetherTexture texture = textures[bindings[0].texture];
        OK(aether_model_get_image(scene.model, texture.image, NULL, 0, &count));
        unsigned char *png = malloc(count);
        OK(aether_model_get_image(scene.model, texture.image, png, count, NULL));
        REQUIRE(memcmp(png + 1, "PNG", 3) == 0 && png[18] * 256u + png[19] == texture.width);
        REQUIRE(strcmp(text(scene.model, AETHER_TEXT_IMAGE_MIME_TYPE, texture.image), "image/png") == 0);
        free(png);
    }
    REQUIRE(drawn == scene.info.index_count);
    free(indices);

    AetherMeta meta;
    OK(aether_model_get_meta(scene.model, &meta, sizeof meta));
    REQUIRE(meta.has_terms && meta.wearers == AETHER_WEARERS_EVERYONE && meta.author_count == 1);
    REQUIRE(strcmp(text(scene.model, AETHER_TEXT_NAME, 0), "Pip") == 0);
}

static void draws_have_constants_and_textures(Scene scene) {
    AetherDrawCall draws[16];
    AetherTextureUpload uploads[4];
    AetherTextureReport report;
    unsigned char constants[4 * AETHER_MATERIAL_CONSTANTS_SIZE];
    size_t count, size;
    OK(aether_model_get_draws(scene.model, draws, 16, sizeof *draws, &count));
    REQUIRE(count == 2 * scene.info.submesh_count && draws[0].queue == 2000);
    uint32_t both = AETHER_DRAW_MTOON | AETHER_DRAW_DEPTH_WRITE | AETHER_DRAW_FIRST_TEXTURE | AETHER_DRAW_FIRST_TEXTURE << AETHER_SLOT_SHADE;
    REQUIRE(draws[0].permutation == (both | AETHER_DRAW_CULL_BACK));
    REQUIRE(draws[1].permutation == (both | AETHER_DRAW_CULL_FRONT | AETHER_DRAW_WORLD_OUTLINE));
    REQUIRE(draws[0].uploads[AETHER_SLOT_SHADE] == 0 && draws[0].uploads[AETHER_SLOT_NORMAL] == AETHER_NONE);
    OK(aether_model_get_material_constants(scene.model, constants, sizeof constants, &size));
    REQUIRE(size == (scene.info.material_count + 1) * AETHER_MATERIAL_CONSTANTS_SIZE);

    OK(aether_model_get_texture_uploads(scene.model, 4, uploads, 4, sizeof *uploads, &count));
    REQUIRE(count == 1 && uploads[0].is_srgb && uploads[0].mip_count == 3 && uploads[0].wrap[0] == AETHER_WRAP_CLAMP);
    unsigned char *texels = malloc(uploads[0].byte_count);
    REQUIRE(aether_model_decode_texture(scene.model, 0, 4, texels, uploads[0].byte_count - 1, &report, sizeof report) == AETHER_STATUS_BUFFER_TOO_SMALL);
    OK(aether_model_decode_texture(scene.model, 0, 4, texels, uploads[0].byte_count, &report, sizeof report));
    REQUIRE(!report.is_neutral && report.message[0] == 0 && texels[uploads[0].byte_count - 1] == 255);
    free(texels);

    OK(aether_shading_get_source(AETHER_SHADER_GLSL_ES, NULL, 0, &size));
    REQUIRE(size > 1000 && aether_shading_get_source(AETHER_SHADER_SPIR_V, NULL, 0, &size) == AETHER_STATUS_UNSUPPORTED);
}

// Hips and a head, which only the host's correction makes a humanoid, with one triangle and one morph.
static AetherModel host_model(void) {
    AetherRigBone bones[2] = {{AETHER_NONE, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}}, {0, {{0, 0.5f, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    AetherSkinVertex vertices[3];
    for (int corner = 0; corner < 3; corner++) {
        vertices[corner] = (AetherSkinVertex){{corner == 1, 1.5f + (corner == 2), 0}, {0}, {0}, {1}, {1}};
    }
    AetherVertexDelta delta = {2, {0, 0, 1}, {0}, {0}};
    AetherMorphArrays morph = {"poke", &delta, 1};
    AetherMeshArrays mesh;
    OK(aether_mesh_arrays_default(&mesh, sizeof mesh));
    mesh.vertices = vertices, mesh.vertex_count = 3;
    mesh.indices = (uint32_t[]){0, 1, 2}, mesh.index_count = 3;
    mesh.morphs = &morph, mesh.morph_count = 1;
    AetherModelArrays arrays;
    OK(aether_model_arrays_default(&arrays, sizeof arrays));
    arrays.bones = bones, arrays.bone_count = 2;
    arrays.meshes = &mesh, arrays.mesh_count = 1, arrays.mesh_stride = sizeof mesh;
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    options.human_bones = (AetherHumanBoneOverride[]){{AETHER_HUMAN_BONE_HIPS, 0}, {AETHER_HUMAN_BONE_HEAD, 1}};
    options.human_bone_count = 2;
    AetherModel model;
    OK(aether_model_create(&arrays, &options, &model));
    return model;
}

static AetherModel saved_and_loaded(AetherModel model) {
    size_t size;
    OK(aether_model_save(model, NULL, 0, &size));
    unsigned char *file = malloc(size);
    OK(aether_model_save(model, file, size, NULL));
    OK(aether_model_destroy(model));
    OK(aether_model_load(file, size, NULL, &model));
    free(file);
    return model;
}

static void avatar_swaps_to_the_hosts_model_and_keeps_its_tracker(Scene scene) {
    AetherTrackingFrame frame = head_at(2, 1.5f, 0);
    OK(aether_avatar_set_tracking(scene.avatar, &frame));
    AetherModel model = saved_and_loaded(host_model());
    AetherVertexDelta delta;
    OK(aether_model_get_morph_deltas(model, 0, &delta, 1, 0, NULL));
    REQUIRE(delta.vertex == 2 && strcmp(text(model, AETHER_TEXT_MORPH_NAME, 0), "poke") == 0);

    OK(aether_avatar_set_model(scene.avatar, model));
    OK(aether_model_destroy(model));
    OK(aether_avatar_set_morph(scene.avatar, 0, 0.5f));
    OK(aether_world_update(scene.world, 0.01f));
    AetherSkinnedVertex vertices[3];
    OK(aether_avatar_read_vertices(scene.avatar, AETHER_TIER_FULL_MESH, NULL, vertices, sizeof vertices, NULL));
    NEAR(vertices[2].position[0], 2, 1e-4);
    NEAR(vertices[2].position[2], 0.5, 1e-4);

    OK(aether_avatar_set_mesh_shown(scene.avatar, 0, 0));
    OK(aether_world_update(scene.world, 0.01f));
    AetherSnapshot snapshot;
    AetherAvatarState state;
    uint8_t shown = 1;
    OK(aether_snapshot_acquire(scene.world, &snapshot));
    OK(aether_snapshot_get_shown_meshes(snapshot, scene.avatar, &shown, 1, 0, NULL));
    OK(aether_snapshot_get_states(snapshot, &scene.avatar, 1, &state, sizeof state, NULL));
    OK(aether_snapshot_release(snapshot));
    REQUIRE(!shown && state.model_swaps == 1);
}

static void bvh_moves_the_avatar(Scene scene) {
    const char bvh[] = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Yrotation JOINT Head { OFFSET 0 50 0 CHANNELS 0 }\n"
                       "JOINT LeftHand { OFFSET 30 0 0 CHANNELS 0 } JOINT RightHand { OFFSET -30 0 0 CHANNELS 0 } }\n"
                       "MOTION Frames: 2 Frame Time: 2 0 90";
    AetherModel source;
    AetherClip clip;
    float reach = bone_now(scene, AETHER_HUMAN_BONE_LEFT_HAND).translation[0];
    OK(aether_model_load(bvh, strlen(bvh), NULL, &source));
    OK(aether_model_get_clips(source, &clip, 1, sizeof clip, NULL));
    OK(aether_avatar_set_clip(scene.avatar, source, 0, clip.duration));
    OK(aether_model_destroy(source));
    OK(aether_world_update(scene.world, 0.01f));
    NEAR(bone_now(scene, AETHER_HUMAN_BONE_LEFT_HAND).translation[2], -reach, 1e-4);
    OK(aether_avatar_clear_animation(scene.avatar));
    OK(aether_world_update(scene.world, 0.01f));
    NEAR(bone_now(scene, AETHER_HUMAN_BONE_LEFT_HAND).translation[0], reach, 1e-6);
}

static void external_files_are_listed_and_supplied(void) {
    const char gltf[] = "{\"asset\": {\"version\": \"2.0\"}, \"images\": [{\"uri\": \"a%20b.ktx2\"}]}";
    char names[16], bytes[4];
    OK(aether_file_list_external(gltf, strlen(gltf), NULL, names, sizeof names, NULL));
    REQUIRE(memcmp(names, "a b.ktx2\0", 10) == 0);
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    options.files = &(AetherFile){names, "data", 4}, options.file_count = 1;
    AetherModel model;
    OK(aether_model_load(gltf, strlen(gltf), &options, &model));
    OK(aether_model_get_image(model, 0, bytes, sizeof bytes, NULL));
    REQUIRE(memcmp(bytes, "data", 4) == 0 && strstr(text(model, AETHER_TEXT_WARNING, 0), "not a PNG"));
    OK(aether_model_destroy(model));
}

static void bvh_takes_the_unit_that_it_is_given(void) {
    const char *bvh = "HIERARCHY\nROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation\n"
                      "JOINT b { OFFSET 0 3 0 CHANNELS 0 } }\nMOTION\nFrames: 1\nFrame Time: 1\n0\n";
    AetherLoadOptions options;
    OK(aether_load_options_default(&options, sizeof options));
    options.bvh_unit = 2, options.bvh_up = AETHER_BVH_UP_Y, options.bvh_root = AETHER_BVH_ROOT_ADD;
    options.bvh_rest = AETHER_BVH_REST_FRAME, options.flags = AETHER_LOAD_BVH_KEEP_HEIGHT;
    AetherModel model;
    OK(aether_model_load(bvh, strlen(bvh), &options, &model));
    AetherRigBone bones[2];
    OK(aether_model_get_bones(model, bones, 2, sizeof *bones, NULL));
    REQUIRE(bones[1].rest.translation[1] == 6);
    OK(aether_model_destroy(model));
    options.bvh_rest_frame = 1;
    REQUIRE(aether_model_load(bvh, strlen(bvh), &options, &model) == AETHER_STATUS_INVALID_ARGUMENT);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    File file = read_file(argv[1]);
    Scene scene = open_scene(file, AETHER_SPACE_GLTF);
    every_triangle_has_vertices_uvs_and_a_texture(scene);
    draws_have_constants_and_textures(scene);
    bvh_moves_the_avatar(scene);
    avatar_swaps_to_the_hosts_model_and_keeps_its_tracker(scene);
    external_files_are_listed_and_supplied();
    bvh_takes_the_unit_that_it_is_given();
    close_scene(scene);
    free(file.bytes);
    return 0;
}

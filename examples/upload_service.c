// What an upload service does with an avatar: `upload_service AVATAR OUT.aavatar`.
// It makes the avatar fit the rating S, stores it, and says what a client will upload.

#include <aether_avatar.h>
#include <stdio.h>
#include <stdlib.h>

static void check(AetherStatus status) {
    if (status == AETHER_STATUS_OK) return;
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check_file(int holds, const char *path) {
    if (holds) return;
    perror(path);
    exit(1);
}

static AetherModel load(const char *path) {
    FILE *file = fopen(path, "rb");
    check_file(file && fseek(file, 0, SEEK_END) == 0, path);
    const size_t size = (size_t)ftell(file);
    void *bytes = malloc(size);
    rewind(file);
    check_file(bytes && fread(bytes, 1, size, file) == size, path);
    fclose(file);
    AetherModel model;
    check(aether_model_load(bytes, size, NULL, &model));
    free(bytes);
    return model;
}

static void save(AetherModel model, const char *path) {
    size_t size;
    check(aether_model_bake_atlas(model, NULL, 0, &size));
    check(aether_model_save(model, NULL, 0, &size));
    void *bytes = malloc(size);
    check(aether_model_save(model, bytes, size, NULL));
    FILE *file = fopen(path, "wb");
    check_file(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
    free(bytes);
}

static uint32_t show_progress(void *user, float fraction) {
    fprintf(user, "\r%3.0f%%", 100 * fraction);
    return 1;   // 0 would cancel
}

// A client does this for each upload, and hands the blocks to its graphics API.
static void describe_texture(AetherModel model, uint32_t upload) {
    AetherCompressedTexture texture;
    check(aether_model_get_compressed_texture(model, upload, AETHER_TEXTURE_FORMAT_BC7, 4096, NULL, 0, &texture, sizeof texture));
    if (texture.byte_count == 0) {
        puts("a texture of RGBA, from aether_model_decode_texture");
        return;
    }
    void *blocks = malloc(texture.byte_count);
    check(aether_model_get_compressed_texture(model, upload, AETHER_TEXTURE_FORMAT_BC7, 4096, blocks, texture.byte_count, &texture, sizeof texture));
    printf("a texture of BC7: %u x %u, %u mips\n", texture.width, texture.height, texture.mip_count);
    free(blocks);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: upload_service AVATAR OUT.aavatar\n", stderr);
        return 2;
    }
    const AetherModel model = load(argv[1]);

    AetherOptimizeOptions options;
    check(aether_optimize_options_default(&options, sizeof options));
    options.goal = AETHER_RATING_S;
    AetherModel lighter;
    AetherOptimizeReport report;
    check(aether_model_optimize(model, &options, show_progress, stderr, &lighter, &report, sizeof report));
    printf("%s", report.text);

    if (report.forbids_modification) {
        fputs("\nnot stored: its author must allow this first\n", stderr);
    } else {
        save(lighter, argv[2]);
    }
    size_t uploads;
    check(aether_model_get_texture_uploads(lighter, 4096, NULL, 0, 0, &uploads));
    for (uint32_t upload = 0; upload < uploads; upload++) describe_texture(lighter, upload);
    check(aether_model_destroy(lighter));
    check(aether_model_destroy(model));
    return report.forbids_modification ? 1 : 0;
}

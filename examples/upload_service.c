// What an upload service does with an avatar: `upload_service AVATAR OUT.aavatar`.
// It makes the avatar fit the rating S, stores it, and lists the textures that a client will upload to its GPU.

#include <aether_avatar.h>
#include <stdio.h>
#include <stdlib.h>

// The most texels along either side of a texture that the client wants.
enum { MAX_TEXTURE_SIDE = 4096 };

// Exits with the library's message if a call failed.
static void check(AetherStatus status) {
    if (status == AETHER_STATUS_OK) return;
    char message[AETHER_MESSAGE_CAPACITY];
    aether_error_message(message, sizeof message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check_file(int succeeded, const char *path) {
    if (succeeded) return;
    perror(path);
    exit(1);
}

// Returns a file's bytes, which the caller frees. Exits if the file cannot be read.
static void *read_whole_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    check_file(file != NULL, path);
    check_file(fseek(file, 0, SEEK_END) == 0, path);
    const long length = ftell(file);
    check_file(length >= 0, path);
    rewind(file);

    *size = (size_t)length;
    void *bytes = malloc(*size + 1);  // One more, because malloc(0) may return null.
    check_file(bytes != NULL, path);
    check_file(fread(bytes, 1, *size, file) == *size, path);
    fclose(file);
    return bytes;
}

static AetherModel load_model(const char *path) {
    size_t size;
    void *bytes = read_whole_file(path, &size);
    AetherModel model;
    check(aether_model_load(bytes, size, NULL, &model));
    free(bytes);
    return model;
}

static void save_model(AetherModel model, const char *path) {
    // Bake the billboard atlas first, so that the file holds it and clients need not bake it.
    size_t atlas_size;
    check(aether_model_bake_atlas(model, NULL, 0, &atlas_size));

    // The first call gives the size, and the second fills the buffer.
    size_t size;
    check(aether_model_save(model, NULL, 0, &size));
    void *bytes = malloc(size);
    check(aether_model_save(model, bytes, size, NULL));

    FILE *file = fopen(path, "wb");
    check_file(file != NULL, path);
    check_file(fwrite(bytes, 1, size, file) == size, path);
    check_file(fclose(file) == 0, path);
    free(bytes);
}

// The optimiser's progress callback. `stream` is the user pointer that was passed with it.
static uint32_t show_progress(void *stream, float fraction) {
    fprintf(stream, "\r%3.0f%%", 100 * fraction);
    return 1;  // Returning 0 would cancel.
}

// Reads a texture as BC7 blocks. A client does this for each texture upload, and hands the blocks to its graphics API.
static void describe_texture(AetherModel model, uint32_t upload) {
    AetherCompressedTexture texture;
    check(aether_model_get_compressed_texture(model, upload, AETHER_TEXTURE_FORMAT_BC7, MAX_TEXTURE_SIDE, NULL, 0,
                                              &texture, sizeof texture));
    if (texture.byte_count == 0) {
        puts("a texture of RGBA, from aether_model_decode_texture");
        return;
    }
    void *blocks = malloc(texture.byte_count);
    check(aether_model_get_compressed_texture(model, upload, AETHER_TEXTURE_FORMAT_BC7, MAX_TEXTURE_SIDE, blocks,
                                              texture.byte_count, &texture, sizeof texture));
    printf("a texture of BC7: %u x %u, %u mips\n", texture.width, texture.height, texture.mip_count);
    free(blocks);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: upload_service AVATAR OUT.aavatar\n", stderr);
        return 2;
    }
    const AetherModel model = load_model(argv[1]);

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
        save_model(lighter, argv[2]);
    }

    size_t upload_count;
    check(aether_model_get_texture_uploads(lighter, MAX_TEXTURE_SIDE, NULL, 0, 0, &upload_count));
    for (uint32_t upload = 0; upload < upload_count; upload++) {
        describe_texture(lighter, upload);
    }

    check(aether_model_destroy(lighter));
    check(aether_model_destroy(model));
    return report.forbids_modification ? 1 : 0;
}

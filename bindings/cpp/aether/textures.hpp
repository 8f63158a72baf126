// A model's textures with every mip, ready to copy to the GPU. Any thread can read them.
#pragma once

#include <algorithm>

#include "assets.hpp"

namespace aether {

struct TextureData {
    struct Mip {
        uint32_t width, height;
        Bytes bytes;
    };

    // Its size, colour space and sampler.
    AetherTextureUpload upload{};
    // An AETHER_TEXTURE_FORMAT_, or AETHER_NONE for RGBA bytes.
    uint32_t format = AETHER_NONE;
    std::vector<uint8_t> bytes;
    // Why it is blank, if it is.
    std::string warning;

    // Largest first.
    std::vector<Mip> mips() const {
        std::vector<Mip> all;
        const uint8_t *next = bytes.data();
        for (uint32_t level = 0; level < upload.mip_count; level++) {
            const uint32_t width = (std::max)(upload.width >> level, 1u), height = (std::max)(upload.height >> level, 1u);
            const size_t block_count = size_t((width + 3) / 4) * ((height + 3) / 4);
            const size_t size = format == AETHER_NONE ? size_t(4) * width * height : 16 * block_count;
            all.push_back({width, height, {next, size}});
            next += size;
        }
        return all;
    }
};

namespace detail {

// With no bytes yet. Each is in the first of `formats` that the model has it in, or else RGBA.
inline std::vector<TextureData> describe_textures(const Model &model, Span<const uint32_t> formats, uint32_t max_side) {
    std::vector<TextureData> all;
    for (const AetherTextureUpload &upload : *model.texture_uploads(max_side)) {
        TextureData texture;
        texture.upload = upload;
        for (const uint32_t format : formats) {
            const AetherCompressedTexture compressed = *model.compressed_texture(uint32_t(all.size()), format, max_side);
            if (compressed.byte_count == 0) continue;
            texture.format = format;
            texture.upload.width = compressed.width;
            texture.upload.height = compressed.height;
            texture.upload.mip_count = compressed.mip_count;
            texture.upload.byte_count = compressed.byte_count;
            break;
        }
        all.push_back(std::move(texture));
    }
    return all;
}

// Appends the next mip of the square one at `start`. Colours are weighted by alpha, so that edges do not darken.
inline void append_half(std::vector<uint8_t> &bytes, size_t start, size_t side) {
    for (size_t row = 0; row < side; row += 2) {
        for (size_t column = 0; column < side; column += 2) {
            uint32_t sums[3] = {}, alpha = 0;
            for (const size_t offset : {size_t(0), size_t(1), side, side + 1}) {
                const uint8_t *texel = &bytes[start + 4 * (row * side + column + offset)];
                for (size_t channel = 0; channel < 3; channel++) sums[channel] += uint32_t(texel[channel]) * texel[3];
                alpha += texel[3];
            }
            for (const uint32_t sum : sums) bytes.push_back(uint8_t(alpha > 0 ? sum / alpha : 0));
            bytes.push_back(uint8_t((alpha + 2) / 4));
        }
    }
}

} // namespace detail

// One for each of the model's uploads. `formats` are the GPU's. The side is halved, down to 64, until all fit in `max_bytes`.
inline std::vector<TextureData> read_textures(const Model &model, Span<const uint32_t> formats, uint32_t max_side, uint64_t max_bytes) {
    constexpr uint32_t SMALLEST_SIDE = 64;
    std::vector<TextureData> all;
    for (;; max_side /= 2) {
        all = detail::describe_textures(model, formats, max_side);
        uint64_t byte_count = 0;
        for (const TextureData &texture : all) byte_count += texture.upload.byte_count;
        if (byte_count <= max_bytes || max_side <= SMALLEST_SIDE) break;
    }
    for (uint32_t index = 0; index < all.size(); index++) {
        TextureData &texture = all[index];
        texture.bytes.resize(size_t(texture.upload.byte_count));
        if (texture.format == AETHER_NONE) {
            const auto report = model.decode_texture(index, max_side, texture.bytes);
            texture.warning = !report ? error_message() : report->is_neutral ? report->message : "";
        } else if (!model.compressed_texture(index, texture.format, max_side, texture.bytes)) {
            texture.warning = error_message();
        }
    }
    return all;
}

// The billboard atlas, which it bakes if need be.
inline Result<TextureData> read_atlas(const Model &model) {
    auto pixels = model.bake_atlas();
    if (!pixels) return {{}, pixels.code};
    TextureData atlas;
    atlas.bytes = std::move(*pixels);
    atlas.upload.width = atlas.upload.height = AETHER_ATLAS_SIZE;
    atlas.upload.wrap[0] = atlas.upload.wrap[1] = AETHER_WRAP_CLAMP;
    atlas.upload.is_srgb = 1;
    atlas.upload.mip_count = 1;
    for (size_t side = AETHER_ATLAS_SIZE; side > 1; side /= 2) {
        detail::append_half(atlas.bytes, atlas.bytes.size() - 4 * side * side, side);
        atlas.upload.mip_count++;
    }
    atlas.upload.byte_count = atlas.bytes.size();
    return {std::move(atlas)};
}

} // namespace aether

// A model's textures with every mip, ready to copy to the GPU. Any thread can read them.
#pragma once

#include <algorithm>

#include "assets.hpp"

namespace aether {

// One texture's mip chain.
struct TextureData {
    struct Mip {
        uint32_t width, height;
        Bytes bytes;
    };

    // The texture's size, colour space and sampler.
    AetherTextureUpload upload{};
    // An AETHER_TEXTURE_FORMAT_, or AETHER_NONE for RGBA bytes.
    uint32_t format = AETHER_NONE;
    // Every mip, largest first, with no padding.
    std::vector<uint8_t> bytes;
    // If the image could not be read, the reason. The texture is then blank.
    std::string warning;

    // Returns a view of each mip in `bytes`, largest first.
    std::vector<Mip> mips() const {
        // BC7 and ASTC 4x4 both store 4 by 4 texels in 16 bytes.
        constexpr size_t BYTES_PER_TEXEL = 4, BYTES_PER_BLOCK = 16;
        std::vector<Mip> levels;
        const uint8_t *mip_start = bytes.data();
        for (uint32_t level = 0; level < upload.mip_count; level++) {
            const uint32_t width = (std::max)(upload.width >> level, 1u);
            const uint32_t height = (std::max)(upload.height >> level, 1u);
            const size_t block_count = size_t((width + 3) / 4) * ((height + 3) / 4);
            const size_t size =
                format == AETHER_NONE ? BYTES_PER_TEXEL * width * height : BYTES_PER_BLOCK * block_count;
            levels.push_back({width, height, {mip_start, size}});
            mip_start += size;
        }
        return levels;
    }
};

namespace detail {

// Returns each texture's format and size, without its bytes. The format is the first of `formats` in which the model
// stores the texture, or else RGBA.
inline std::vector<TextureData> describe_textures(const Model &model, Span<const uint32_t> formats, uint32_t max_side) {
    std::vector<TextureData> textures;
    for (const AetherTextureUpload &upload : *model.texture_uploads(max_side)) {
        TextureData texture;
        texture.upload = upload;
        for (const uint32_t format : formats) {
            const AetherCompressedTexture compressed =
                *model.compressed_texture(uint32_t(textures.size()), format, max_side);
            if (compressed.byte_count == 0) continue;
            texture.format = format;
            texture.upload.width = compressed.width;
            texture.upload.height = compressed.height;
            texture.upload.mip_count = compressed.mip_count;
            texture.upload.byte_count = compressed.byte_count;
            break;
        }
        textures.push_back(std::move(texture));
    }
    return textures;
}

// Appends the next smaller mip of the square RGBA image at byte `start`, by a 2 by 2 box filter. Colours are weighted
// by alpha, so that transparent texels do not darken the edges.
inline void append_next_mip(std::vector<uint8_t> &bytes, size_t start, size_t side) {
    for (size_t row = 0; row < side; row += 2) {
        for (size_t column = 0; column < side; column += 2) {
            uint32_t weighted_sums[3] = {}, alpha_sum = 0;
            for (const size_t offset : {size_t(0), size_t(1), side, side + 1}) {
                const uint8_t *texel = &bytes[start + 4 * (row * side + column + offset)];
                for (size_t channel = 0; channel < 3; channel++)
                    weighted_sums[channel] += uint32_t(texel[channel]) * texel[3];
                alpha_sum += texel[3];
            }
            for (const uint32_t sum : weighted_sums) bytes.push_back(uint8_t(alpha_sum > 0 ? sum / alpha_sum : 0));
            bytes.push_back(uint8_t((alpha_sum + 2) / 4));
        }
    }
}

} // namespace detail

// Reads each of the model's texture uploads. `formats` are the compressed formats that the GPU supports, best first.
// `max_side` is halved, down to 64, until the textures together fit in `max_bytes`.
inline std::vector<TextureData> read_textures(const Model &model, Span<const uint32_t> formats, uint32_t max_side,
                                              uint64_t max_bytes) {
    constexpr uint32_t SMALLEST_SIDE = 64;
    std::vector<TextureData> textures;
    for (;; max_side /= 2) {
        textures = detail::describe_textures(model, formats, max_side);
        uint64_t byte_count = 0;
        for (const TextureData &texture : textures) byte_count += texture.upload.byte_count;
        if (byte_count <= max_bytes || max_side <= SMALLEST_SIDE) break;
    }
    for (uint32_t index = 0; index < textures.size(); index++) {
        TextureData &texture = textures[index];
        texture.bytes.resize(size_t(texture.upload.byte_count));
        if (texture.format == AETHER_NONE) {
            const auto report = model.decode_texture(index, max_side, texture.bytes);
            if (!report) texture.warning = error_message();
            else if (report->is_neutral) texture.warning = report->message;
        } else if (!model.compressed_texture(index, texture.format, max_side, texture.bytes)) {
            texture.warning = error_message();
        }
    }
    return textures;
}

// Returns the model's billboard atlas with mips. If the file had none, this bakes it, so call it on a worker.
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
        detail::append_next_mip(atlas.bytes, atlas.bytes.size() - 4 * side * side, side);
        atlas.upload.mip_count++;
    }
    atlas.upload.byte_count = atlas.bytes.size();
    return {std::move(atlas)};
}

} // namespace aether

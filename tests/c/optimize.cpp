// The optimiser through the C++ binding: `optimize AVATAR`, where that is the built-in one.

#include <aether_avatar.hpp>
#include <cstdio>
#include <cstring>
#include <fstream>

#define REQUIRE(condition) \
    if (!(condition)) return std::fprintf(stderr, "line %d: %s\n", __LINE__, aether::error_message().c_str()), 1

int main(int, char **argv) {
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<uint8_t> bytes{std::istreambuf_iterator<char>(file), {}};
    const auto model = aether::Model::load(bytes, aether::defaults<AetherLoadOptions>());
    auto budget = aether::defaults<AetherBudget>();
    auto options = aether::defaults<AetherOptimizeOptions>();
    budget.triangles[0] = model->stats()->triangles / 2;
    options.budget = &budget;

    AetherOptimizeReport report;
    float done = 0;
    const auto lighter = model->optimize(options, report, [&](float fraction) { return (done = fraction) >= 0; });
#ifdef WITHOUT_OPTIMIZER
    REQUIRE(lighter.code == AETHER_STATUS_UNSUPPORTED && done == 0);
    REQUIRE(model->compressed_texture(0, AETHER_TEXTURE_FORMAT_BC7, 64)->byte_count == 0);
#else
    REQUIRE(lighter && done == 1 && lighter->stats()->triangles <= budget.triangles[0]);
    REQUIRE(!report.is_lossless && std::strstr(report.text, "gave up: triangles"));

    // Mips of 16, 4, 1, 1 and 1 blocks.
    std::vector<uint8_t> blocks(16 * 23);
    const auto texture = lighter->compressed_texture(0, AETHER_TEXTURE_FORMAT_ASTC, 16, blocks);
    REQUIRE(texture && texture->width == 16 && texture->mip_count == 5 && texture->byte_count == blocks.size());
    REQUIRE(blocks != std::vector<uint8_t>(blocks.size()));
    blocks.pop_back();
    REQUIRE(lighter->compressed_texture(0, AETHER_TEXTURE_FORMAT_ASTC, 16, blocks).code == AETHER_STATUS_BUFFER_TOO_SMALL);

    REQUIRE(model->optimize(options, report, [](float) { return false; }).code == AETHER_STATUS_CANCELLED);
    budget.bones[0] = 1;
    REQUIRE(model->optimize(options, report).code == AETHER_STATUS_BLOCKED);
    REQUIRE(aether::error_message().find(" bones, and the most is 1") != std::string::npos);
#endif
    return 0;
}

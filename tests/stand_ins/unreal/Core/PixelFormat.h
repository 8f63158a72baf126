#pragma once

enum EPixelFormat { PF_R8G8B8A8, PF_BC7, PF_ASTC_4x4, PF_MAX };

inline struct FPixelFormatInfo {
    bool Supported;
} GPixelFormats[PF_MAX] = {{true}, {true}, {false}};

#pragma once

#include "UObject/Object.h"
#include "PixelFormat.h"

enum TextureAddress : int { TA_Wrap, TA_Clamp, TA_Mirror };
enum TextureFilter : int { TF_Nearest, TF_Default };
struct FTexture2DMipMap;

struct FTexturePlatformData {
    int32 SizeX = 0, SizeY = 0;
    EPixelFormat PixelFormat = PF_MAX;
    TIndirectArray<FTexture2DMipMap> Mips;
};

class UTexture : public UObject {
  public:
    bool SRGB = true, NeverStream = false;
    TextureFilter Filter = TF_Default;
};

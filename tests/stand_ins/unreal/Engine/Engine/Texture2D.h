#pragma once

#include "Engine/Texture.h"

class UTexture2D : public UTexture {
  public:
    TextureAddress AddressX = TA_Wrap, AddressY = TA_Wrap;
    ~UTexture2D() override;
    void SetPlatformData(FTexturePlatformData* Data) { PrivatePlatformData = Data; }
    FTexturePlatformData* GetPlatformData() { return PrivatePlatformData; }
    void UpdateResource();

  private:
    FTexturePlatformData* PrivatePlatformData = nullptr;
};

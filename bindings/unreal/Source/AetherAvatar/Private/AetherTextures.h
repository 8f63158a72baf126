#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"

class UObject;
class UTexture2D;

namespace Aether
{
/** The AETHER_TEXTURE_FORMAT_s that this GPU takes. */
std::vector<uint32> GetTextureFormats();
UTexture2D* CreateTexture(const aether::TextureData& Data, UObject* Outer);
}

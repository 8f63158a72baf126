// The part of a load that runs on a worker, and touches no UObject.
#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"

struct FAetherLoadRequest
{
	/** If it is empty, Bytes is the file. */
	FString Path;
	TArray<uint8> Bytes;
	bool bFillsDrawable = false;

	// The loader sets these, from the world and the GPU.
	bool bDraws = true;
	uint32 MinimumRating = AETHER_RATING_C;
	uint32 MaxSectionBones = 0;
	uint32 MaxTextureSide = 0;
	uint64 MaxTextureBytes = 0;
	std::vector<uint32> TextureFormats;
};

struct FAetherDecodedFile
{
	/** Empty after a success. */
	FString Error;
	aether::Drawable Drawable;
	aether::SkeletalMesh Layout;
	std::vector<aether::TextureData> Textures;
	/** It has no bytes if there is nothing to draw. */
	aether::TextureData Atlas;
};

namespace Aether
{
FAetherDecodedFile Decode(FAetherLoadRequest Request);
}

// The plugin's materials, as the editor module that writes them and the runtime that sets their parameters both know them.
#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"

class UMaterialInterface;

/** Toon is MToon, and also unlit. */
enum class EAetherShading : uint8
{
	Pbr, Toon, Outline, Billboard, Dot
};

enum class EAetherBlend : uint8
{
	Opaque, Masked, Translucent
};

/** What an instance cannot change, so that each kind is an asset. */
struct AETHERAVATAR_API FAetherMaterialKind
{
	EAetherShading Shading;
	EAetherBlend Blend;
	bool bTwoSided;

	/** A fade dithers, so an opaque draw is masked while it lasts. */
	static FAetherMaterialKind ForDraw(const AetherDrawCall& Draw, bool bFades);
	/** For billboards or dots. */
	static FAetherMaterialKind ForQuads(EAetherShading QuadShading) { return {QuadShading, EAetherBlend::Masked, true}; }
	static TArray<FAetherMaterialKind> GetAll();

	FString GetName() const;
	FString GetPackageName() const;
	/** Null, with one error in all, if the materials were not made or not cooked. */
	UMaterialInterface* Load() const;
};

namespace Aether::MaterialParameters
{
/** An AetherMaterialConstants is this many vectors. */
constexpr int32 ConstantCount = AETHER_MATERIAL_CONSTANTS_SIZE / 16;
constexpr int32 SlotCount = AETHER_SLOT_UV_ANIMATION_MASK + 1;
/** Where custom primitive data has the fade, as one less its weight and whether it is the coarser tier, and the ambient light. */
constexpr int32 FadeData = 0, AmbientData = 4;

AETHERAVATAR_API FName GetConstant(int32 Index);
AETHERAVATAR_API FName GetTexture(int32 Slot);
/** The draw's flags, as their low and their high 16 bits. */
inline FName GetPermutation() { return TEXT("Permutation"); }
}

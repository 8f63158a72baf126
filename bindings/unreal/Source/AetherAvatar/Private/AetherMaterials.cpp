#include "AetherMaterials.h"
#include "Materials/MaterialInterface.h"
#include "UObject/UObjectGlobals.h"

FAetherMaterialKind FAetherMaterialKind::ForDraw(const AetherDrawCall& Draw, bool bFades)
{
	const auto Has = [&Draw](uint32 Flags) { return (Draw.permutation & Flags) != 0; };
	FAetherMaterialKind Kind;
	Kind.Shading = Has(AETHER_DRAW_CULL_FRONT) ? EAetherShading::Outline : Has(AETHER_DRAW_MTOON | AETHER_DRAW_UNLIT) ? EAetherShading::Toon : EAetherShading::Pbr;
	Kind.Blend = Has(AETHER_DRAW_BLEND) ? EAetherBlend::Translucent : Has(AETHER_DRAW_MASK) || bFades ? EAetherBlend::Masked : EAetherBlend::Opaque;
	Kind.bTwoSided = !Has(AETHER_DRAW_CULL_BACK | AETHER_DRAW_CULL_FRONT);
	return Kind;
}

TArray<FAetherMaterialKind> FAetherMaterialKind::GetAll()
{
	TArray<FAetherMaterialKind> All = {ForQuads(EAetherShading::Billboard), ForQuads(EAetherShading::Dot)};
	for (const EAetherBlend AnyBlend : {EAetherBlend::Opaque, EAetherBlend::Masked, EAetherBlend::Translucent})
	{
		All.Add({EAetherShading::Outline, AnyBlend, false});
		for (const bool bHasBack : {false, true})
		{
			All.Add({EAetherShading::Pbr, AnyBlend, bHasBack});
			All.Add({EAetherShading::Toon, AnyBlend, bHasBack});
		}
	}
	return All;
}

FString FAetherMaterialKind::GetName() const
{
	const TCHAR* const Shadings[] = {TEXT("Pbr"), TEXT("Toon"), TEXT("Outline"), TEXT("Billboard"), TEXT("Dot")};
	const TCHAR* const Blends[] = {TEXT("Opaque"), TEXT("Masked"), TEXT("Translucent")};
	return FString::Printf(TEXT("M_Aether%s_%s%s"), Shadings[int32(Shading)], Blends[int32(Blend)], bTwoSided ? TEXT("_TwoSided") : TEXT(""));
}

FString FAetherMaterialKind::GetPackageName() const
{
	return FString(TEXT("/AetherAvatar/Materials/")) + GetName();
}

UMaterialInterface* FAetherMaterialKind::Load() const
{
	const FString Path = GetPackageName() + TEXT(".") + GetName();
	UMaterialInterface* Material = LoadObject<UMaterialInterface>(nullptr, *Path, nullptr, LOAD_NoWarn | LOAD_Quiet);
	static bool bHasLogged = false;
	if (!Material && !bHasLogged)
	{
		bHasLogged = true;
		UE_LOG(LogAether, Error, TEXT("%s is missing. Open the editor once, and have /AetherAvatar/Materials among the directories to cook"), *Path);
	}
	return Material;
}

FName Aether::MaterialParameters::GetConstant(int32 Index)
{
	static const TArray<FName> Names = []
	{
		TArray<FName> All;
		for (int32 Constant = 0; Constant < ConstantCount; Constant++)
		{
			All.Add(FName(*FString::Printf(TEXT("Constant%d"), Constant)));
		}
		return All;
	}();
	return Names[Index];
}

FName Aether::MaterialParameters::GetTexture(int32 Slot)
{
	const TCHAR* const Names[SlotCount] = {
		TEXT("BaseColorTexture"), TEXT("MetallicRoughnessTexture"), TEXT("NormalTexture"), TEXT("OcclusionTexture"),
		TEXT("EmissiveTexture"), TEXT("ShadeTexture"), TEXT("ShadingShiftTexture"), TEXT("MatcapTexture"), TEXT("RimTexture"),
		TEXT("OutlineWidthTexture"), TEXT("UvAnimationMaskTexture")};
	return Names[Slot];
}

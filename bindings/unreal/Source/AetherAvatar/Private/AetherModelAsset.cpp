#include "AetherModelAsset.h"
#include "AetherLoader.h"
#include "AetherMaterials.h"
#include "Engine/Texture2D.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "Misc/Paths.h"

void UAetherModelAsset::LoadFile(UObject* WorldContext, const FString& Path, FAetherLoaded OnLoaded)
{
	FAetherLoadRequest Request;
	Request.Path = FPaths::IsRelative(Path) ? FPaths::ProjectContentDir() / Path : Path;
	UAetherLoader::Enqueue(WorldContext, MoveTemp(Request), OnLoaded);
}

void UAetherModelAsset::LoadBytes(UObject* WorldContext, const TArray<uint8>& Bytes, FAetherLoaded OnLoaded)
{
	FAetherLoadRequest Request;
	Request.Bytes = Bytes;
	UAetherLoader::Enqueue(WorldContext, MoveTemp(Request), OnLoaded);
}

void UAetherModelAsset::LoadAsync(UObject* WorldContext, const FString& Path, UMaterialInterface* BaseMaterial, FAetherLoaded OnLoaded)
{
	FAetherLoadRequest Request;
	Request.Path = Path;
	Request.bFillsDrawable = true;
	UAetherLoader::Enqueue(WorldContext, MoveTemp(Request), OnLoaded, BaseMaterial);
}

int64 UAetherModelAsset::GetMaterialKey(const AetherDrawCall& Draw, bool bFades)
{
	const FAetherMaterialKind Kind = FAetherMaterialKind::ForDraw(Draw, bFades);
	return (int64(Draw.material) << 16) | (int64(Kind.Shading) << 8) | int64(Kind.Blend);
}

void UAetherModelAsset::SetConstants(UMaterialInstanceDynamic& Instance, const uint8* Bytes)
{
	for (int32 Index = 0; Index < Aether::MaterialParameters::ConstantCount; Index++)
	{
		float Values[4];
		FMemory::Memcpy(Values, Bytes + size_t(Index) * sizeof Values, sizeof Values);
		Instance.SetVectorParameterValue(Aether::MaterialParameters::GetConstant(Index), FLinearColor(Values[0], Values[1], Values[2], Values[3]));
	}
}

void UAetherModelAsset::CreateMaterials(UMaterialInterface* BaseMaterial, UTexture2D* Atlas)
{
	Constants = *Drawable.model.material_constants();
	const std::vector<AetherMaterial> Sources = *Drawable.model.materials();
	// Null for a material that nothing draws.
	std::vector<const AetherDrawCall*> SurfaceDraws(Sources.size());
	for (const aether::SkeletalLod& Lod : Layout.lods)
	{
		for (const aether::SkeletalSection& Section : Lod.sections)
		{
			if (Section.draw.material < Sources.size() && !(Section.draw.permutation & AETHER_DRAW_CULL_FRONT))
			{
				SurfaceDraws[Section.draw.material] = &Section.draw;
			}
		}
	}
	for (size_t Index = 0; Index < Sources.size(); Index++)
	{
		const AetherDrawCall* Draw = SurfaceDraws[Index];
		PluginMaterials.Add(Draw && !BaseMaterial ? GetSharedInstance(*Draw, false) : nullptr);
		Materials.Add(BaseMaterial ? CreateBaseInstance(BaseMaterial, Draw, Sources[Index]) : PluginMaterials.Last().Get());
	}

	UMaterialInterface* Parent = Atlas ? FAetherMaterialKind::ForQuads(EAetherShading::Billboard).Load() : nullptr;
	if (Parent)
	{
		BillboardMaterial = UMaterialInstanceDynamic::Create(Parent, this);
		BillboardMaterial->SetTextureParameterValue(Aether::MaterialParameters::GetTexture(AETHER_SLOT_BASE_COLOR), Atlas);
	}
}

UMaterialInstanceDynamic* UAetherModelAsset::CreateBaseInstance(UMaterialInterface* BaseMaterial, const AetherDrawCall* Draw, const AetherMaterial& Source)
{
	UMaterialInstanceDynamic* Instance = UMaterialInstanceDynamic::Create(BaseMaterial, this);
	const float* Color = Source.base_color;
	Instance->SetVectorParameterValue(TEXT("BaseColor"), FLinearColor(Color[0], Color[1], Color[2], Color[3]));
	Instance->SetScalarParameterValue(TEXT("AlphaCutoff"), Source.alpha_mode == AETHER_ALPHA_OPAQUE ? -1.f : Source.alpha_cutoff);
	if (Draw && Draw->uploads[AETHER_SLOT_BASE_COLOR] != AETHER_NONE)
	{
		Instance->SetTextureParameterValue(TEXT("BaseTexture"), Textures[int32(Draw->uploads[AETHER_SLOT_BASE_COLOR])]);
	}
	return Instance;
}

UMaterialInstanceDynamic* UAetherModelAsset::CreateInstance(const AetherDrawCall& Draw, bool bFades, UObject* Outer) const
{
	UMaterialInterface* Parent = FAetherMaterialKind::ForDraw(Draw, bFades).Load();
	if (!Parent)
	{
		return nullptr;
	}
	UMaterialInstanceDynamic* Instance = UMaterialInstanceDynamic::Create(Parent, Outer);
	SetConstants(*Instance, &Constants[size_t(Draw.material) * AETHER_MATERIAL_CONSTANTS_SIZE]);
	const FLinearColor Halves(float(Draw.permutation & 0xffff), float(Draw.permutation >> 16), 0, 0);
	Instance->SetVectorParameterValue(Aether::MaterialParameters::GetPermutation(), Halves);
	for (int32 Slot = 0; Slot < Aether::MaterialParameters::SlotCount; Slot++)
	{
		if (Draw.uploads[Slot] != AETHER_NONE)
		{
			Instance->SetTextureParameterValue(Aether::MaterialParameters::GetTexture(Slot), Textures[int32(Draw.uploads[Slot])]);
		}
	}
	return Instance;
}

UMaterialInstanceDynamic* UAetherModelAsset::GetSharedInstance(const AetherDrawCall& Draw, bool bFades)
{
	const int64 Key = GetMaterialKey(Draw, bFades);
	if (!SharedInstances.Contains(Key))
	{
		SharedInstances.Add(Key, CreateInstance(Draw, bFades, this));
	}
	return SharedInstances[Key];
}

UMaterialInterface* UAetherModelAsset::GetReplacement(const AetherDrawCall& Draw) const
{
	const int32 Index = int32(Draw.material);
	const bool bIsReplaced = Materials.IsValidIndex(Index) && PluginMaterials.IsValidIndex(Index) && Materials[Index] != PluginMaterials[Index];
	return bIsReplaced ? Materials[Index].Get() : nullptr;
}

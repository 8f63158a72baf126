#include "AetherMeshComponent.h"
#include "AetherMaterials.h"
#include "AetherModelAsset.h"
#include "Animation/MorphTarget.h"
#include "Engine/SkeletalMesh.h"
#include "Materials/MaterialInstanceDynamic.h"

UAetherMeshComponent::UAetherMeshComponent(const FObjectInitializer& ObjectInitializer) : Super(ObjectInitializer)
{
	// Show does all that its tick would.
	PrimaryComponentTick.bCanEverTick = false;
}

void UAetherMeshComponent::SetAsset(UAetherModelAsset* NewAsset, aether::Audience NewAudience)
{
	Asset = NewAsset;
	Audience = NewAudience;
	// With another option, which a project may make the default, only a tick would send the pose to the renderer.
	VisibilityBasedAnimTickOption = EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones;
	SetSkinnedAssetAndUpdate(Asset->Mesh);
}

void UAetherMeshComponent::Show(const FAetherMeshFrame& Frame, uint32 Tier, float Weight, bool bIsCoarser)
{
	const int32 Lod = FMath::Min(int32(Tier), int32(Asset->Layout.lods.size()) - 1);
	const bool bIsMostlyIn = bIsCoarser ? Weight >= 0.5f : Weight > 0.5f;
	const EFade Fade = Weight >= 1 ? EFade::None : bIsMostlyIn ? EFade::MostlyIn : EFade::MostlyOut;
	if (Lod != ShownLod)
	{
		// 0 would leave the choice to the engine.
		SetForcedLOD(Lod + 1);
		UpdateLODStatus();
	}
	if (Lod != ShownLod || Fade != ShownFade || Frame.ShownMeshes != ShownMeshes || Frame.Constants != ShownConstants)
	{
		ShownLod = Lod;
		ShownFade = Fade;
		ShownMeshes = Frame.ShownMeshes;
		ShownConstants = Frame.Constants;
		UpdateSections(Frame);
	}
	SetData(Aether::MaterialParameters::FadeData, FLinearColor(1 - Weight, bIsCoarser ? 1.f : 0.f, 0, 0), FadeData);
	SetData(Aether::MaterialParameters::AmbientData, Frame.Ambient, AmbientData);
	UpdatePose(Frame);
	SetVisibility(true);
}

void UAetherMeshComponent::MoveBounds(const FBox& NewBounds)
{
	if (NewBounds.Min != PoseBounds.Min || NewBounds.Max != PoseBounds.Max)
	{
		PoseBounds = NewBounds;
		UpdateBounds();
		MarkRenderTransformDirty();
	}
}

FBoxSphereBounds UAetherMeshComponent::CalcBounds(const FTransform& LocalToWorld) const
{
	return FBoxSphereBounds(PoseBounds).TransformBy(LocalToWorld);
}

void UAetherMeshComponent::UpdateSections(const FAetherMeshFrame& Frame)
{
	const std::vector<aether::SkeletalSection>& Sections = Asset->Layout.lods[size_t(ShownLod)].sections;
	const int32 FirstSlot = ShownLod == 0 ? 0 : int32(Asset->Layout.lods[0].sections.size());
	for (int32 Index = 0; Index < int32(Sections.size()); Index++)
	{
		const aether::SkeletalSection& Section = Sections[size_t(Index)];
		const int32 Slot = FirstSlot + Index;
		bool bIsShown = Frame.ShownMeshes[Section.draw.mesh] && (Section.audience == aether::Audience::All || Section.audience == Audience);
		UMaterialInterface* Material = Asset->GetReplacement(Section.draw);
		const bool bIsOutline = (Section.draw.permutation & AETHER_DRAW_CULL_FRONT) != 0;
		if (!Material && bIsShown)
		{
			Material = ChooseMaterial(Frame, Section.draw);
			bIsShown = Material || !bIsOutline;
		}
		else
		{
			// The game's own material cannot dither, so it changes tier halfway through a fade.
			bIsShown = bIsShown && !bIsOutline && ShownFade != EFade::MostlyOut;
		}
		if (bIsShown && GetMaterial(Slot) != Material)
		{
			SetMaterial(Slot, Material);
		}
		if (IsMaterialSectionShown(Slot, ShownLod) != bIsShown)
		{
			ShowMaterialSection(Slot, Index, bIsShown, ShownLod);
		}
	}
}

UMaterialInterface* UAetherMeshComponent::ChooseMaterial(const FAetherMeshFrame& Frame, const AetherDrawCall& Draw)
{
	const bool bFades = ShownFade != EFade::None;
	const int64 Key = UAetherModelAsset::GetMaterialKey(Draw, bFades);
	const size_t Start = size_t(Draw.material) * AETHER_MATERIAL_CONSTANTS_SIZE;
	if (!TintedInstances.Contains(Key))
	{
		if (Frame.Constants.empty() || FMemory::Memcmp(&Frame.Constants[Start], &Asset->Constants[Start], AETHER_MATERIAL_CONSTANTS_SIZE) == 0)
		{
			return Asset->GetSharedInstance(Draw, bFades);
		}
		TintedInstances.Add(Key, Asset->CreateInstance(Draw, bFades, this));
	}
	UMaterialInstanceDynamic* Instance = TintedInstances[Key];
	if (Instance)
	{
		UAetherModelAsset::SetConstants(*Instance, &Frame.Constants[Start]);
	}
	return Instance;
}

void UAetherMeshComponent::UpdatePose(const FAetherMeshFrame& Frame)
{
	// Bone 0 is the root, which stays at the identity.
	for (int32 Bone = 1; Bone < BoneSpaceTransforms.Num(); Bone++)
	{
		BoneSpaceTransforms[Bone] = Aether::ToEngine(Frame.Bones[Asset->Layout.bones[size_t(Bone)].source]);
	}
	const TArray<TObjectPtr<UMorphTarget>>& Targets = Asset->Mesh->GetMorphTargets();
	ActiveMorphTargets.Reset();
	MorphTargetWeights.SetNum(Targets.Num());
	for (int32 Target = 0; Target < Targets.Num(); Target++)
	{
		MorphTargetWeights[Target] = Frame.MorphWeights[Asset->MorphOfTarget[Target]];
		if (MorphTargetWeights[Target] != 0)
		{
			ActiveMorphTargets.Add(Targets[Target].Get(), Target);
		}
	}
	PoseBounds = Frame.Bounds;
	RefreshBoneTransforms(nullptr);
}

void UAetherMeshComponent::SetData(int32 FirstIndex, const FLinearColor& Value, FLinearColor& Current)
{
	if (Value != Current)
	{
		Current = Value;
		SetCustomPrimitiveDataVector4(FirstIndex, FVector4(Value.R, Value.G, Value.B, Value.A));
	}
}

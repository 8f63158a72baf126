#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "Components/PoseableMeshComponent.h"
#include "AetherMeshComponent.generated.h"

class UAetherModelAsset;
class UMaterialInstanceDynamic;

/** What an update gave one avatar. */
struct FAetherMeshFrame
{
	/** By the model's bone, relative to the avatar's root. */
	std::vector<AetherTransform> Bones;
	std::vector<float> MorphWeights;
	std::vector<uint8> ShownMeshes;
	/** Empty unless expressions change the model's materials. */
	std::vector<uint8> Constants;
	FBox Bounds = FBox(ForceInit);
	FLinearColor Ambient = FLinearColor::Black;
};

/** Draws one tier of an asset in an avatar's pose. The engine skins it. */
UCLASS()
class UAetherMeshComponent : public UPoseableMeshComponent
{
	GENERATED_BODY()

public:
	explicit UAetherMeshComponent(const FObjectInitializer& ObjectInitializer);

	/** It draws the sections that are for all, and those for this audience. */
	void SetAsset(UAetherModelAsset* NewAsset, aether::Audience NewAudience);
	/** Weight is under 1 during a fade. */
	void Show(const FAetherMeshFrame& Frame, uint32 Tier, float Weight, bool bIsCoarser);
	/** Changes the box that the engine culls by, and not the pose. */
	void MoveBounds(const FBox& NewBounds);

	virtual FBoxSphereBounds CalcBounds(const FTransform& LocalToWorld) const override;

private:
	enum class EFade : uint8
	{
		None, MostlyIn, MostlyOut
	};

	void UpdateSections(const FAetherMeshFrame& Frame);
	UMaterialInterface* ChooseMaterial(const FAetherMeshFrame& Frame, const AetherDrawCall& Draw);
	void UpdatePose(const FAetherMeshFrame& Frame);
	void SetData(int32 FirstIndex, const FLinearColor& Value, FLinearColor& Current);

	UPROPERTY(Transient)
	TObjectPtr<UAetherModelAsset> Asset;
	/** Copies of the materials that an expression has changed. They are kept, since a change of material remakes the render state. */
	UPROPERTY(Transient)
	TMap<int64, TObjectPtr<UMaterialInstanceDynamic>> TintedInstances;

	aether::Audience Audience = aether::Audience::Others;
	FBox PoseBounds = FBox(ForceInit);
	// What the sections and the primitive data were last set for.
	int32 ShownLod = INDEX_NONE;
	EFade ShownFade = EFade::None;
	std::vector<uint8> ShownMeshes;
	std::vector<uint8> ShownConstants;
	FLinearColor FadeData = FLinearColor::Transparent;
	FLinearColor AmbientData = FLinearColor::Transparent;
};

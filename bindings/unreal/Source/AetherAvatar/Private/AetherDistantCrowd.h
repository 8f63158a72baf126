#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "ProceduralMeshComponent.h"
#include "UObject/Object.h"
#include "AetherDistantCrowd.generated.h"

class UAetherAvatarComponent;
class UMaterialInterface;

/** Draws a world's billboards, as one procedural mesh for each asset, and its dots as one more. */
UCLASS()
class UAetherDistantCrowd : public UObject
{
	GENERATED_BODY()

public:
	void Draw(const aether::Snapshot& Snapshot, const TArray<TObjectPtr<UAetherAvatarComponent>>& Avatars, const FVector& Camera, const FLinearColor& Ambient);
	void Destroy();

private:
	void Gather(const aether::Snapshot& Snapshot, const TArray<TObjectPtr<UAetherAvatarComponent>>& Avatars, const FVector& Camera);
	void Upload(UMaterialInterface* Material, const aether::Quads& Quads, const FLinearColor& Ambient);

	UPROPERTY(Transient)
	TObjectPtr<UMaterialInterface> DotMaterial;
	/** Only for the materials that the last frame drew with, so that an asset that nobody wears can be collected. */
	UPROPERTY(Transient)
	TMap<TObjectPtr<UMaterialInterface>, TObjectPtr<UProceduralMeshComponent>> Meshes;

	// These are kept only so that their memory is reused.
	TMap<UMaterialInterface*, aether::Quads> Batches;
	TMap<uint64, UMaterialInterface*> BillboardMaterials;
	std::vector<AetherBillboard> Billboards;
	std::vector<AetherDot> Dots;
	TArray<FVector> Positions;
	TArray<FVector2D> Uvs;
	TArray<FColor> Colors;
};

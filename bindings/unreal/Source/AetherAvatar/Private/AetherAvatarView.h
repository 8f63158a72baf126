#pragma once

#include "CoreMinimal.h"
#include "AetherMeshComponent.h"
#include "UObject/Object.h"
#include "AetherAvatarView.generated.h"

/** The mesh components that show a worn file. */
UCLASS()
class UAetherAvatarView : public UObject
{
	GENERATED_BODY()

public:
	void Create(USceneComponent* NewRoot, UAetherModelAsset* NewAsset);
	void Destroy();

	void Show(const aether::Snapshot& Snapshot, AetherAvatar Avatar, const AetherAvatarState& State, bool bFirstPerson, const FLinearColor& Ambient);
	/** False while the game hides the avatar, or a mesh is shown that no view or shadow has drawn lately. */
	bool IsSeen() const;
	UAetherMeshComponent* GetMain() const { return Main; }

private:
	UAetherMeshComponent* CreateMesh(aether::Audience Audience) const;
	bool Read(const aether::Snapshot& Snapshot, AetherAvatar Avatar);
	bool IsHiddenByGame() const;
	void HideAll();
	static void Hide(UAetherMeshComponent* Mesh);
	static void SetHiddenFromOwner(UAetherMeshComponent& Mesh, bool bIsHidden);

	UPROPERTY(Transient)
	TObjectPtr<USceneComponent> Root;
	UPROPERTY(Transient)
	TObjectPtr<UAetherModelAsset> Asset;
	/** The mesh tier that is showing or fading in, or else the one that is fading out. */
	UPROPERTY(Transient)
	TObjectPtr<UAetherMeshComponent> Main;
	/** The old tier in a fade between the two meshes. This and the next are made when first needed. */
	UPROPERTY(Transient)
	TObjectPtr<UAetherMeshComponent> FadingOut;
	/** What the owner sees in first person. */
	UPROPERTY(Transient)
	TObjectPtr<UAetherMeshComponent> Headless;

	FAetherMeshFrame Frame;
	/** The world's time when Main last came on. */
	double AppearedAt = 0;
};

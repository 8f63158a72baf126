#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "Engine/EngineBaseTypes.h"
#include "Subsystems/WorldSubsystem.h"
#include "AetherSubsystem.generated.h"

class UAetherAvatarComponent;
class UAetherDistantCrowd;

/** Updates a world's avatars together, before its actors tick, so that their animation graphs see this frame's pose. */
UCLASS(Config = Game)
class AETHERAVATAR_API UAetherSubsystem : public UWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Avatars rated lower are refused: 0 lets all in, and 1 to 4 are C, B, A and S. */
	UPROPERTY(Config)
	int32 MinimumRating = 1;

	UPROPERTY(Config)
	int32 Threads = 1;

	/** The centimetres from which an avatar is simplified, a billboard, and a dot. */
	UPROPERTY(Config)
	FVector TierDistances = FVector(500, 3000, 10000);

	/** The most avatars at full detail, or 0 for no limit. */
	UPROPERTY(Config)
	int32 MaxFullAvatars = 0;

	UPROPERTY(Config)
	int32 MaxTextureSide = 2048;

	/** A file whose textures would take more gets smaller ones. */
	UPROPERTY(Config)
	int32 MaxTextureMebibytes = 128;

	/** The light in the shade of MToon, billboards and dots. It is after exposure, so white shows a colour as it is. */
	UPROPERTY(Config, BlueprintReadWrite, Category = "Aether")
	FLinearColor ToonAmbient = FLinearColor(0.3f, 0.3f, 0.3f, 1);

	/** There is none if the library could not be loaded. */
	virtual bool ShouldCreateSubsystem(UObject* Outer) const override { return Aether::IsLibraryLoaded() && Super::ShouldCreateSubsystem(Outer); }
	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;

	aether::World& GetAether() { return Crowd; }
	void Add(UAetherAvatarComponent* Avatar) { Avatars.AddUnique(Avatar); }
	void Remove(UAetherAvatarComponent* Avatar) { Avatars.Remove(Avatar); }

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type Type) const override { return Type == EWorldType::Game || Type == EWorldType::PIE; }

private:
	void Update(UWorld* Ticked, ELevelTick TickType, float DeltaSeconds);
	void DrawDistant(UWorld* Ticked, ELevelTick TickType, float DeltaSeconds);

	UPROPERTY(Transient)
	TArray<TObjectPtr<UAetherAvatarComponent>> Avatars;
	UPROPERTY(Transient)
	TObjectPtr<UAetherDistantCrowd> Distant;

	aether::World Crowd;
	std::vector<aether::Vector3> Cameras;
	std::vector<AetherAvatar> Handles;
	std::vector<uint8> Seen;
	FDelegateHandle Updater;
	FDelegateHandle Drawer;
};

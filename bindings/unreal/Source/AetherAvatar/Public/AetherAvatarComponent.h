#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "AetherTypes.h"
#include "Components/SceneComponent.h"
#include "AetherAvatarComponent.generated.h"

class UAetherAvatarView;
class UAetherModelAsset;
class UAetherSubsystem;
class USkeletalMeshComponent;
class USkinnedMeshComponent;

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FAetherWorn);

/** One avatar. The component is its root: on the floor, at the origin of the play space, and unscaled. A call that fails logs why, unless it was given null. */
UCLASS(ClassGroup = Aether, meta = (BlueprintSpawnableComponent))
class AETHERAVATAR_API UAetherAvatarComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	UAetherAvatarComponent();

	/** Hides a worn file's head from the actor's own view. Mirrors, shadows and other players keep it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bFirstPerson = false;

	/** The feet step as the component moves, but not in a teleport or a snap turn. Switch it off on a vehicle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bWalks = true;

	/** It is not posed while nothing draws it, as on a server, unless it sends packets. Switch this off to read its bones at any time. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bSkipsWhenUnseen = true;

	UPROPERTY(BlueprintAssignable, Category = "Aether")
	FAetherWorn OnWorn;

	/** Shows a loaded file. The calibration and the voice stay. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool Wear(UAetherModelAsset* NewAsset);

	/** Poses a humanoid of the same actor, whose animation graph has an Aether Pose node. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool Drive(USkeletalMeshComponent* Mesh);

	/** Null unless a file is worn. */
	UFUNCTION(BlueprintPure, Category = "Aether")
	UAetherModelAsset* GetAsset() const { return Asset; }

	/** A worn file's mesh, to attach things to by its bones' names. It is new for each file, and null on a dedicated server. */
	UFUNCTION(BlueprintPure, Category = "Aether")
	USkinnedMeshComponent* GetMesh() const;

	/** In the world, as of the last update. False for a palm while the avatar is not posed. */
	UFUNCTION(BlueprintPure, Category = "Aether")
	bool GetAvatarSocket(EAetherSocket Socket, FTransform& Transform) const;

	/** The pose is in the play space, and holds until it is set again or cleared. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	void SetTracker(EAetherTracker Tracker, const FTransform& Pose);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	void ClearTracker(EAetherTracker Tracker);

	/** Call it while the user stands in a T-pose. If they do not, Reason says what they should do. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool Calibrate(EAetherCalibration Mode, FString& Reason);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool CalibrateByHeight(float EyeHeight);

	/** Empty if there is none. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	TArray<uint8> SaveCalibration();

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool LoadCalibration(const TArray<uint8>& Saved);

	/** Resizes the avatar, and its user's view with it. With 0 it has its user's size. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetEyeHeight(float EyeHeight);

	/** From 0 for straight to 1 for a fist. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetFingerCurls(EAetherSide Side, float Thumb, float Index, float Middle, float Ring, float Little);

	/** The weights are in that tracker's own order. With none, tracking stops. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetFaceTracking(EAetherFaceTracker Tracker, const TArray<float>& Weights);

	/** This and the next two are false, and silent, if the model has nothing of that name. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetExpression(const FString& Name, float Weight);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetMorph(const FString& Name, float Weight);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetMeshShown(const FString& Name, bool bIsShown);

	/** Seats the avatar on a surface, facing along that component's X, and follows it. Null stands it up. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	void SetSeat(USceneComponent* Surface);

	/** Holds a part of the body at a component, or looks or points there. Null lets go. No rotation is a T-pose's, with the palms down. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	void SetTarget(EAetherTarget Kind, USceneComponent* Target, float PositionWeight = 1, float RotationWeight = 0);

	/** Plays a clip of a loaded file, such as a VRMA. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool PlayEmote(UAetherModelAsset* Source, int32 Clip = 0, bool bLoops = false, bool bUpperBodyOnly = false);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	void StopEmote();

	UFUNCTION(BlueprintPure, Category = "Aether")
	bool IsEmoting() const;

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool LookAt(FVector Point);

	/** Interleaved samples, as they are captured or played. Call it on the game thread. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool PushAudio(const TArray<float>& Samples, int32 SampleRate, int32 Channels);

	/** Quality is from 0 to 3. Empty after a failure, as when the last update skipped the avatar. After one call, none does. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	TArray<uint8> WritePacket(int32 Quality = 3);

	/** From the first packet on, the component follows the sender's root. False, and silent, for garbage. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool ReceivePacket(const TArray<uint8>& Packet);

	/** Its meshes, morphs and expressions, to send reliably. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	TArray<uint8> WriteAppearance();

	/** False, and silent, for garbage. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool ReceiveAppearance(const TArray<uint8>& Message);

	/** For the rest of the library. It is empty until something is worn. Change its model only through Wear and Drive. */
	aether::Avatar& GetAvatar() { return Avatar; }
	/** Solves this avatar again with its newest trackers and root. */
	void UpdateLate();
	void BeforeUpdate();
	/** Whether the next update should pose it. */
	bool NeedsPose() const;
	/** Keeps it posed in full, however far or unseen, and stops following packets: this machine moves it. */
	void TakeControl();
	/** Undoes TakeControl, and forgets the trackers. */
	void ReleaseControl();
	/** Leaves Out empty unless this drives that mesh, and as it is while the avatar is unseen. */
	void GetPose(const USkeletalMeshComponent* Mesh, aether::RigPose& Out) const;
	const TArray<FName>& GetMorphNames() const { return MorphNames; }

	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;
	virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;

private:
	/** A seat or a target, which follows a component. */
	struct FAnchor
	{
		TWeakObjectPtr<USceneComponent> Component;
		float PositionWeight = 1;
		float RotationWeight = 0;
		bool bIsHeld = false;
	};

	UAetherSubsystem* GetSubsystem() const;
	/** Logs it if there is none. */
	bool HasAvatar() const;
	const aether::Model& GetModel() const;
	bool Join(AetherModel NewModel);
	void TakeOff();
	void Leave();
	void MoveRoot();
	void FollowAnchors();
	void KeepMeshTier(const AetherAvatarState& State);

	UPROPERTY(Transient)
	TObjectPtr<UAetherModelAsset> Asset;
	UPROPERTY(Transient)
	TObjectPtr<UAetherAvatarView> View;
	UPROPERTY(Transient)
	TObjectPtr<USkeletalMeshComponent> Driven;

	aether::Model RigModel;
	aether::Avatar Avatar;
	aether::Speaker Speaker;
	AetherTrackingFrame Tracking = {};
	TArray<FName> MorphNames;
	FTransform LastRoot;
	/** Where packets last put the component. */
	AetherPose FollowedRoot = {};
	FAnchor SeatAnchor;
	FAnchor TargetAnchors[AETHER_TARGET_RIGHT_POINT + 1];
	/** A snapshot that has counted fewer changes of model is of another. */
	uint32 Swaps = 0;
	bool bIsRemote = false;
	bool bIsControlled = false;
	bool bWasTracked = false;
	/** It has no billboard, and is so far that its tier is pinned to the simplified mesh. */
	bool bKeepsMeshTier = false;
};

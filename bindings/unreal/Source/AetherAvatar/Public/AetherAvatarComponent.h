#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "Components/SceneComponent.h"
#include "AetherAvatarComponent.generated.h"

class UAetherModelAsset;
class UAetherSubsystem;
class UProceduralMeshComponent;
class USkeletalMeshComponent;

UENUM(BlueprintType)
enum class EAetherTracker : uint8
{
	Head, LeftHand, RightHand, Hips, LeftFoot, RightFoot, Chest, LeftElbow, RightElbow, LeftKnee, RightKnee
};

UENUM(BlueprintType)
enum class EAetherCalibration : uint8
{
	Height, ArmSpan, Seated, Headset
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FAetherWorn);

/** One avatar. The component is its root: on the floor, at the origin of the play space, and unscaled. A call that fails logs why. */
UCLASS(ClassGroup = Aether, meta = (BlueprintSpawnableComponent))
class AETHERAVATAR_API UAetherAvatarComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	UAetherAvatarComponent();

	/** Leaves out the head of a file that is worn after this is set. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bFirstPerson = false;

	/** The feet step as the component moves. Switch it off on a vehicle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bWalks = true;

	UPROPERTY(BlueprintAssignable, Category = "Aether")
	FAetherWorn OnWorn;

	/** Shows a loaded file, as a mesh that is built now and skinned on the CPU. The calibration and the voice stay. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool Wear(UAetherModelAsset* NewAsset);

	/** Poses a humanoid of the same actor, whose animation graph has an Aether Pose node. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool Drive(USkeletalMeshComponent* Mesh);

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

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool SetExpression(const FString& Name, float Weight);

	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool LookAt(FVector Point);

	/** Interleaved samples, as they are captured or played. Call it on the game thread. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool PushAudio(const TArray<float>& Samples, int32 SampleRate, int32 Channels);

	/** Quality is from 0 to 3. Empty after a failure. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	TArray<uint8> WritePacket(int32 Quality = 3);

	/** From the first packet on, the component follows the sender's root. False, and silent, for garbage. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	bool ReceivePacket(const TArray<uint8>& Packet);

	/** For the rest of the library. It is empty until something is worn. Change its model only through Wear and Drive. */
	aether::Avatar& GetAvatar() { return Avatar; }
	/** Solves this avatar again with its newest trackers and root. */
	void UpdateLate();
	void BeforeUpdate();
	/** Leaves Out empty unless this drives that mesh. */
	void GetPose(const USkeletalMeshComponent* Mesh, aether::RigPose& Out) const;
	const TArray<FName>& GetMorphNames() const { return MorphNames; }

	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;
	virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;

private:
	void Leave();
	UAetherSubsystem* GetSubsystem() const;
	bool Join(AetherModel NewModel);
	void TakeOff();

	UPROPERTY(Transient)
	TObjectPtr<UAetherModelAsset> Asset;
	UPROPERTY(Transient)
	TObjectPtr<UProceduralMeshComponent> Drawn;
	UPROPERTY(Transient)
	TObjectPtr<USkeletalMeshComponent> Driven;

	aether::Model RigModel;
	aether::Avatar Avatar;
	aether::Speaker Speaker;
	AetherTrackingFrame Tracking = {};
	TArray<FName> MorphNames;
	TSharedPtr<class FAetherMeshView> View;
	/** A snapshot that has counted fewer changes of model is of another. */
	uint32 Swaps = 0;
	bool bIsRemote = false, bWasTracked = false;
};

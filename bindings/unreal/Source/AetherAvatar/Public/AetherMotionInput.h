#pragma once

#include "CoreMinimal.h"
#include "AetherAvatarComponent.h"
#include "AetherEyeHeightMeter.h"
#include "Components/ActorComponent.h"
#include "AetherMotionInput.generated.h"

class IXRTrackingSystem;
class UMotionControllerComponent;

/**
 * Drives a local player's avatar from the headset, the pawn's motion controllers, tracked hands, eyes and face.
 * The camera's parent is the play space. If that is a child of the avatar, it is moved, and World to Meters is set, to fit the avatar.
 */
UCLASS(ClassGroup = Aether, meta = (BlueprintSpawnableComponent))
class AETHERAVATAR_API UAetherMotionInput : public UActorComponent
{
	GENERATED_BODY()

public:
	UAetherMotionInput();

	/** The user's, in centimetres, until there has been a T-pose. While it is left at 160, the headset's own height is taken instead. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	float EyeHeight = 160;

	/** The motion sources that are worn on the body. They count after a T-pose, which finds out which is where. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	TArray<FName> BodyTrackerSources;

	/** Follows a Live Link subject that has ARKit's curves. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bTracksFace = true;

	/** By default, the first such subject. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	FName FaceSubject;

	/** While there is no headset, the avatar idles and walks by the built-in animation graph. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether")
	bool bAnimatesWithoutHeadset = false;

	/** Measures the eye height anew, as for another user. It replaces any calibration. */
	UFUNCTION(BlueprintCallable, Category = "Aether")
	void ResetCalibration();

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;
	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;

private:
	void Calibrate(float Height);
	void FindFloor(IXRTrackingSystem& System);
	void FollowWorldToMeters();
	/** From the tracking space to real centimetres above the floor. */
	FVector ToPlaySpace(const FVector& Location) const;
	void ReadHeadset(IXRTrackingSystem* System, float DeltaTime);
	void ReadGaze(IXRTrackingSystem* System, const FQuat& HeadRotation);
	void ReadControllers();
	void ReadHands(IXRTrackingSystem* System);
	void ReadFace();
	void PlaceCameraRig();
	void RestoreWorldToMeters();
	/** Stops driving the avatar, when the local player has left the pawn. */
	void LetGo();

	UPROPERTY(Transient)
	TObjectPtr<UAetherAvatarComponent> Avatar;
	UPROPERTY(Transient)
	TObjectPtr<USceneComponent> CameraRig;
	UPROPERTY(Transient)
	TArray<TObjectPtr<UMotionControllerComponent>> Controllers;

	/** The avatar that has been calibrated. */
	AetherAvatar Prepared = {};
	FAetherEyeHeightMeter Meter;
	/** The last one that this made. Any other is the game's, and is left alone. */
	AetherCalibrationInfo LastCalibration = {};
	aether::Graph Graph;
	/** How far the tracking origin is above the floor. */
	double OriginHeight = 0;
	/** World to Meters as the game chose it, and as it was at the end of the last tick. */
	float GameWorldToMeters = 100;
	float LastWorldToMeters = 100;
	bool bIsDriving = false;
	bool bHasAskedForFloor = false;
	bool bHasGaze = false;
	bool bHasFace = false;
	bool bHasHand[2] = {};
};

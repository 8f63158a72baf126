// The library's constants for Blueprint, in the same order.
#pragma once

#include "CoreMinimal.h"
#include "UObject/ObjectMacros.h"
#include "AetherTypes.generated.h"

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

UENUM(BlueprintType)
enum class EAetherSide : uint8
{
	Left, Right
};

UENUM(BlueprintType)
enum class EAetherTarget : uint8
{
	LeftHand, RightHand, LeftFoot, RightFoot, Hips, Head, LeftElbow, RightElbow, LeftKnee, RightKnee, Look, LeftPoint, RightPoint
};

UENUM(BlueprintType)
enum class EAetherSocket : uint8
{
	LeftPalm, RightPalm, Head, NameTag
};

UENUM(BlueprintType)
enum class EAetherFaceTracker : uint8
{
	Arkit, Meta, AndroidXr, Htc, Pico, MediaPipe
};

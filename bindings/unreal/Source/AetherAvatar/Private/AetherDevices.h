// What the engine's XR and Live Link interfaces report, with the differences between its versions.
#pragma once

#include "CoreMinimal.h"
#include "AetherTypes.h"

class IXRTrackingSystem;
class UObject;

namespace Aether
{
constexpr int32 HandJointCount = 26, ArkitShapeCount = 52;

/** Null unless a headset is in use. */
IXRTrackingSystem* GetTrackingSystem();
bool IsOriginOnFloor(IXRTrackingSystem& System);
/** Gives whether the runtime took it. */
bool MoveOriginToFloor(IXRTrackingSystem& System);

/** OpenXR's joints, in the tracking space. False unless that hand is tracked. */
bool ReadHandJoints(IXRTrackingSystem& System, UObject* WorldContext, EAetherSide Side, TArray<FVector>& Joints);
/** In the tracking space. */
bool ReadGazeDirection(IXRTrackingSystem& System, FVector& Direction);
/** From that subject, or with no name, from the first that has ARKit's curves. */
bool ReadLiveLinkFace(FName Subject, float (&Weights)[ArkitShapeCount]);
}

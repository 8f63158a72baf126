#pragma once

#include "InputCoreTypes.h"

namespace EHMDTrackingOrigin {
#if STAND_IN_VERSION < 504
enum Type : int { Floor, Eye, Stage };
#else
enum Type : int { LocalFloor, Local, Stage, View };
#endif
}
enum class ETrackingStatus : uint8 { NotTracked, Tracked };

#if STAND_IN_VERSION < 505
enum class EXRVisualType : uint8 { Controller, Hand };
struct FXRMotionControllerData {
    bool bValid = false;
    EXRVisualType DeviceVisualType = EXRVisualType::Controller;
    TArray<FVector> HandKeyPositions;
};
#else
enum class EXRSpaceType : uint8 { UnrealWorldSpace };
struct FXRHandTrackingState {
    bool bValid = false;
    ETrackingStatus TrackingStatus = ETrackingStatus::NotTracked;
    TArray<FVector> HandKeyLocations;
};
#endif

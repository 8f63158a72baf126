#pragma once

#include "CoreMinimal.h"

struct FEyeTrackerGazeData {
    // In the world.
    FVector GazeDirection;
    float ConfidenceValue;
};

struct UEyeTrackerFunctionLibrary {
    static inline FEyeTrackerGazeData Current;
    static bool GetGazeData(FEyeTrackerGazeData& Data) { return (Data = Current).ConfidenceValue > 0; }
};

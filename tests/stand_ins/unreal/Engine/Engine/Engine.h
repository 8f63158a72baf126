#pragma once

#include "Subsystems/Subsystem.h"

class IXRTrackingSystem;

struct UEngine {
    TSharedPtr<IXRTrackingSystem> XRSystem;
    USubsystem* Subsystem = nullptr;
    template <class T> T* GetEngineSubsystem() const { return Cast<T>(Subsystem); }
};
inline UEngine* GEngine;

#pragma once

#include "Engine/EngineBaseTypes.h"
#include "Subsystems/Subsystem.h"

class AWorldSettings;
class UActorComponent;

class UWorld : public UObject {
  public:
    TArray<FVector> ViewLocationsRenderedLastFrame;
    double TimeSeconds = 0;
    ENetMode NetMode = NM_Standalone;
    USubsystem* Subsystem = nullptr;
    AWorldSettings* Settings = nullptr;
    TArray<UActorComponent*> Registered;

    UWorld* GetWorld() const override { return const_cast<UWorld*>(this); }
    bool IsPaused() const { return false; }
    double GetTimeSeconds() const { return TimeSeconds; }
    float GetDeltaSeconds() const { return 1 / 90.f; }
    ENetMode GetNetMode() const { return NetMode; }
    AWorldSettings* GetWorldSettings() const { return Settings; }
    template <class T> T* GetSubsystem() const { return Cast<T>(Subsystem); }
};

struct FWorldDelegates {
    static inline TMulticastDelegate<void, UWorld*, ELevelTick, float> OnWorldPreActorTick, OnWorldPostActorTick;
};

#pragma once

#include "Engine/EngineBaseTypes.h"

class AActor;

class UActorComponent : public UObject {
  public:
    using Super = UActorComponent;
    FActorComponentTickFunction PrimaryComponentTick;
    TArray<UActorComponent*> Prerequisites;
    double NextTickTime = 0;

    UActorComponent();
    AActor* GetOwner() const { return OwnerPrivate; }
    ENetMode GetNetMode() const;
    bool GetIsReplicated() const { return bReplicates; }
    void RegisterComponent() { RegisterComponentWithWorld(GetWorld()); }
    void RegisterComponentWithWorld(UWorld* World);
    void DestroyComponent();
    void MarkRenderTransformDirty() {}
    void SetComponentTickEnabled(bool bIsEnabled) { PrimaryComponentTick.bCanEverTick = bIsEnabled; }
    void AddTickPrerequisiteComponent(UActorComponent* Earlier) { Prerequisites.Add(Earlier); }
    virtual void BeginPlay() {}
    virtual void EndPlay(const EEndPlayReason::Type) {}
    virtual void OnComponentDestroyed(bool) {}
    virtual void TickComponent(float, ELevelTick, FActorComponentTickFunction*) {}

  protected:
    void SetIsReplicatedByDefault(bool bNewReplicates) { bReplicates = bNewReplicates; }

  private:
    AActor* OwnerPrivate = nullptr;
    bool bReplicates = false;
};

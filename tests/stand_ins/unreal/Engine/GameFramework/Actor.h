#pragma once

#include "Components/ActorComponent.h"

class USceneComponent;

class AActor : public UObject {
  public:
    using Super = AActor;
    TArray<UActorComponent*> OwnedComponents;

    template <class T> T* FindComponentByClass() const {
        for (UActorComponent* Component : OwnedComponents)
            if (T* Found = Cast<T>(Component)) return Found;
        return nullptr;
    }
    bool SetRootComponent(USceneComponent*) { return true; }
    void SetReplicatingMovement(bool) {}
    void SetActorHiddenInGame(bool bNewHidden) { bHidden = bNewHidden; }
    bool IsHidden() const { return bHidden; }
    bool HasAuthority() const;
    bool WasRecentlyRendered(float Tolerance = 0.2f) const;
    void DispatchBeginPlay() { BeginPlay(); }
    void Destroy();

  protected:
    virtual void BeginPlay();

  private:
    bool bHidden = false;
};

template <class T> struct TInlineComponentArray : TArray<T> {
    explicit TInlineComponentArray(const AActor* Actor) {
        for (UActorComponent* Component : Actor->OwnedComponents)
            if (T Found = dynamic_cast<T>(Component)) this->Add(Found);
    }
};

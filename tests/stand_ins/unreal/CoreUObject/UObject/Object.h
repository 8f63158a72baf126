#pragma once

#include "CoreMinimal.h"
#include "UObject/ObjectMacros.h"
#include "UObject/UObjectGlobals.h"

class FLifetimeProperty;
class UWorld;

class UObject {
  public:
    bool bIsGarbage = false;

    UObject() : OuterPrivate(StandIn::NextOuter), ObjectName(StandIn::NextName) { StandIn::Objects.emplace_back(this); }
    virtual ~UObject() = default;
    virtual UWorld* GetWorld() const { return OuterPrivate ? OuterPrivate->GetWorld() : nullptr; }
    virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>&) const {}
    static UClass* StaticClass() { return FindObject<UClass>(nullptr, u""); }
    UObject* GetOuter() const { return OuterPrivate; }
    FName GetFName() const { return ObjectName; }
    template <class T> T* CreateDefaultSubobject(FName SubobjectName) { return NewObject<T>(this, SubobjectName); }

  private:
    UObject* OuterPrivate;
    FName ObjectName;
};

inline bool IsValid(const UObject* Object) { return Object && !Object->bIsGarbage; }
template <class T> T* Cast(UObject* Object) { return dynamic_cast<T*>(Object); }

template <class T> class TObjectPtr {
  public:
    TObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    operator T*() const { return Object; }
    T* Get() const { return Object; }
    T* operator->() const { return check(Object), Object; }
    T& operator*() const { return check(Object), *Object; }

  private:
    T* Object;
};

template <class T> class TWeakObjectPtr {
  public:
    TWeakObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    T* Get() const { return IsValid(Object) ? Object : nullptr; }

  private:
    T* Object;
};

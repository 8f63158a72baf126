#pragma once

#include "CoreMinimal.h"
#include "UObject/ObjectMacros.h"

class FObjectInitializer {};
class UClass {};
class UObject;

namespace StandIn {
// Nothing is collected: a test's objects all end with it.
inline std::vector<UObject*> Objects;
inline std::map<std::string, UObject*> Assets;
inline UObject* NextOuter;
inline FName NextName;
}

template <class T> T* NewObject(UObject* Outer = nullptr, FName Name = NAME_None, EObjectFlags = RF_NoFlags) {
    StandIn::NextOuter = Outer;
    StandIn::NextName = Name;
    if constexpr (std::is_default_constructible_v<T>) return new T;
    else return new T(FObjectInitializer());
}

// All classes are one, and an object is always of the type that is named.
template <class T> T* NewObject(UObject* Outer, const UClass*) { return NewObject<T>(Outer); }
template <class T> T* FindObject(UObject*, const TCHAR*) {
    static T Only;
    return &Only;
}

template <class T> const T* GetDefault() { return NewObject<T>(); }

template <class T> T* LoadObject(UObject*, const TCHAR* Path, const TCHAR* = nullptr, uint32 = 0) {
    const auto Found = StandIn::Assets.find(StandIn::Narrow(Path));
    return Found == StandIn::Assets.end() ? nullptr : dynamic_cast<T*>(Found->second);
}

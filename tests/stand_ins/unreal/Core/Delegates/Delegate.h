#pragma once

#include "Containers/Map.h"

class FDelegateHandle {
  public:
    int32 Id = 0;
};

template <class Result, class... In> class TDelegate {
  public:
    template <class T> static TDelegate CreateUObject(T* Object, Result (T::*Method)(In...)) {
        TDelegate Made;
        Made.BindDynamic(Object, Method);
        return Made;
    }
    template <class T> void BindDynamic(T* Object, Result (T::*Method)(In...)) {
        Call = [=](In... Arguments) { return (Object->*Method)(Arguments...); };
        bIsGone = &Object->bIsGarbage;
    }
    bool IsBound() const { return bIsGone && !*bIsGone; }
    void ExecuteIfBound(In... Arguments) const {
        if (IsBound()) Call(Arguments...);
    }

  private:
    TFunction<Result(In...)> Call;
    const bool* bIsGone = nullptr;
};

template <class Result, class... In> class TMulticastDelegate {
  public:
    FDelegateHandle Add(const TDelegate<Result, In...>& Listener) { return Listeners.Add(++LastId, Listener), FDelegateHandle{LastId}; }
    template <class T> FDelegateHandle AddUObject(T* Object, Result (T::*Method)(In...)) { return Add(TDelegate<Result, In...>::CreateUObject(Object, Method)); }
    void Remove(FDelegateHandle Handle) { Listeners.Remove(Handle.Id); }
    int32 Num() const { return Listeners.Num(); }
    void Broadcast(In... Arguments) {
        for (const auto& Pair : Listeners) Pair.Value.ExecuteIfBound(Arguments...);
    }

  private:
    TMap<int32, TDelegate<Result, In...>> Listeners;
    int32 LastId = 0;
};

#define DECLARE_DYNAMIC_DELEGATE_TwoParams(Name, First, FirstName, Second, SecondName) using Name = TDelegate<void, First, Second>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE(Name) using Name = TMulticastDelegate<void>

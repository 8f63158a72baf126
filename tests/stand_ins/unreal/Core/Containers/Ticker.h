#pragma once

#include "CoreMinimal.h"

using FTickerDelegate = TDelegate<bool, float>;

class FTSTicker {
  public:
    using FDelegateHandle = ::FDelegateHandle;
    static FTSTicker& GetCoreTicker() { return *(Core ? Core : Core = new FTSTicker); }
    FDelegateHandle AddTicker(const FTickerDelegate& Delegate) { return Tickers.Add(Delegate); }
    static void RemoveTicker(FDelegateHandle Handle) { Core->Tickers.Remove(Handle); }
    void Tick(float DeltaTime) { Tickers.Broadcast(DeltaTime); }

  private:
    static inline FTSTicker* Core;
    TMulticastDelegate<bool, float> Tickers;
};

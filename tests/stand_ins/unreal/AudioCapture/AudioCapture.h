#pragma once

#include "UObject/Object.h"

class UAudioCapture : public UObject {
  public:
    static inline bool bHasDevice = true;
    // That of the one that is capturing.
    static inline TFunction<void(const float*, int32)> Running;

    bool OpenDefaultAudioStream() { return bHasDevice; }
    int32 GetSampleRate() const { return 48000; }
    int32 GetNumChannels() const { return 1; }
    void AddGeneratorDelegate(TFunction<void(const float*, int32)> InListener) { Listener = InListener; }
    void StartCapturingAudio() { Running = Listener; }
    void StopCapturingAudio() { Running = nullptr; }

  private:
    TFunction<void(const float*, int32)> Listener;
};

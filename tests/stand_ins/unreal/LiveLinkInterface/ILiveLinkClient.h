#pragma once

#include "UObject/Object.h"

struct FLiveLinkSubjectName {
    FName Name;
    FLiveLinkSubjectName(FName InName) : Name(InName) {}
};

struct FLiveLinkSubjectKey {
    FLiveLinkSubjectName SubjectName;
};

struct FLiveLinkSubjectFrameData {
    struct {
        TArray<FName> PropertyNames;
        auto GetBaseData() const { return this; }
    } StaticData;
    struct {
        TArray<float> PropertyValues;
        auto GetBaseData() const { return this; }
    } FrameData;
};

struct ILiveLinkClient {
    static inline const FName ModularFeatureName = u"LiveLinkClient";
    TMap<FName, FLiveLinkSubjectFrameData> Frames;

    TArray<FLiveLinkSubjectKey> GetSubjects(bool, bool) {
        TArray<FLiveLinkSubjectKey> Keys;
        for (const auto& Pair : Frames) Keys.Add({Pair.Key});
        return Keys;
    }
    bool EvaluateFrame_AnyThread(FLiveLinkSubjectName Subject, UClass*, FLiveLinkSubjectFrameData& Frame) { return Frame = Frames[Subject.Name], true; }
};

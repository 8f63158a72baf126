#pragma once

#include "HeadMountedDisplayTypes.h"
#include "UObject/Object.h"

// A test says where the devices are, in real centimetres above the floor. They are reported from the origin, times World to Meters.
class IXRTrackingSystem {
  public:
    static constexpr int32 HMDDeviceId = 0;
    TMap<FName, FTransform> Devices;
    TArray<FVector> HandJoints[2];
    bool bKnowsFloor = true;
    // Of the origin that it starts with, which is where the headset was.
    double LocalHeight = 0;
    // The engine sets these at the start of a frame.
    double WorldScale = 1;
    FTransform TrackingToWorld;

    FVector Report(const FVector& Location) const { return (Location - FVector(0, 0, Origin == LocalOrigin ? LocalHeight : 0)) * WorldScale; }
    FTransform Report(FName Device) { return {Devices[Device].GetRotation(), Report(Devices[Device].GetLocation())}; }

    bool IsHeadTrackingAllowed() const { return true; }
    bool IsTracking(int32) { return Devices.Contains(u"Head"); }
    bool GetCurrentPose(int32, FQuat& Orientation, FVector& Position) {
        Orientation = Report(u"Head").GetRotation();
        Position = Report(u"Head").GetLocation();
        return true;
    }
    EHMDTrackingOrigin::Type GetTrackingOrigin() const { return Origin; }
    void SetTrackingOrigin(EHMDTrackingOrigin::Type NewOrigin) { Origin = bKnowsFloor ? NewOrigin : LocalOrigin; }
    FTransform GetTrackingToWorldTransform() const { return TrackingToWorld; }
#if STAND_IN_VERSION < 505
    void GetMotionControllerData(UObject*, EControllerHand Hand, FXRMotionControllerData& Data) {
        Data = {true, HandJoints[int32(Hand)].Num() > 0 ? EXRVisualType::Hand : EXRVisualType::Controller, JointsInWorld(Hand)};
    }
#else
    void GetHandTrackingState(UObject*, EXRSpaceType, EControllerHand Hand, FXRHandTrackingState& State) {
        State = {true, HandJoints[int32(Hand)].Num() > 0 ? ETrackingStatus::Tracked : ETrackingStatus::NotTracked, JointsInWorld(Hand)};
    }
#endif

  private:
    static constexpr EHMDTrackingOrigin::Type LocalOrigin = EHMDTrackingOrigin::Type(1);
    EHMDTrackingOrigin::Type Origin = LocalOrigin;

    TArray<FVector> JointsInWorld(EControllerHand Hand) const {
        TArray<FVector> Joints;
        for (const FVector& Joint : HandJoints[int32(Hand)]) Joints.Add(TrackingToWorld.TransformPosition(Report(Joint)));
        return Joints;
    }
};

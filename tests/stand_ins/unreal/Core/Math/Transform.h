#pragma once

#include "Math/Matrix.h"
#include "Math/Quat.h"

struct FTransform {
    static const FTransform Identity;
    FTransform() = default;
    explicit FTransform(const FVector& InTranslation) : Translation(InTranslation) {}
    FTransform(const FQuat& InRotation, const FVector& InTranslation, const FVector& InScale = {1, 1, 1}) : Rotation(InRotation), Translation(InTranslation), Scale(InScale) {}
    explicit FTransform(const FMatrix& Matrix) : Translation(Matrix.Row(3)), Scale(std::copysign(Matrix.Row(0).Size(), Matrix.Determinant()), Matrix.Row(1).Size(), Matrix.Row(2).Size()) {
        // It aims X, and then rolls about that.
        Rotation = (Matrix.Row(0) / Scale.X).ToOrientationQuat();
        const FVector Right = Rotation.UnrotateVector(Matrix.Row(1));
        Rotation = Rotation * FQuat({1, 0, 0}, std::atan2(Right.Z, Right.Y));
    }
    FVector GetLocation() const { return Translation; }
    FQuat GetRotation() const { return Rotation; }
    FVector GetScale3D() const { return Scale; }
    FVector TransformPosition(const FVector& V) const { return Rotation.RotateVector(V * Scale) + Translation; }
    FVector InverseTransformPosition(const FVector& V) const { return Rotation.UnrotateVector(V - Translation) / Scale; }
    FTransform operator*(const FTransform& Then) const { return {Then.Rotation * Rotation, Then.TransformPosition(Translation), Scale * Then.Scale}; }
    FTransform GetRelativeTransform(const FTransform& To) const { return {To.Rotation.Inverse() * Rotation, To.InverseTransformPosition(Translation), Scale / To.Scale}; }
    FMatrix ToMatrixWithScale() const { return {Rotation.GetForwardVector() * Scale.X, Rotation.GetRightVector() * Scale.Y, Rotation.GetUpVector() * Scale.Z, Translation}; }

  private:
    FQuat Rotation{0, 0, 0, 1};
    FVector Translation, Scale{1, 1, 1};
};
inline const FTransform FTransform::Identity;

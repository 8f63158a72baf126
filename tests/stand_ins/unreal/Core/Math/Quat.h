#pragma once

#include "Math/Vector.h"

struct FQuat {
    double X, Y, Z, W;
    static const FQuat Identity;
    FQuat(double InX, double InY, double InZ, double InW) : X(InX), Y(InY), Z(InZ), W(InW) {}
    FQuat(const FVector& Axis, double Radians) : FQuat(FromParts(Axis * std::sin(Radians / 2), std::cos(Radians / 2))) {}
    FQuat operator*(const FQuat& Q) const { return FromParts(Q.Imaginary() * W + Imaginary() * Q.W + (Imaginary() ^ Q.Imaginary()), W * Q.W - (Imaginary() | Q.Imaginary())); }
    FQuat Inverse() const { return {-X, -Y, -Z, W}; }
    FVector RotateVector(const FVector& V) const { return V + (Imaginary() ^ ((Imaginary() ^ V) + V * W)) * 2; }
    FVector UnrotateVector(const FVector& V) const { return Inverse().RotateVector(V); }
    FVector GetForwardVector() const { return RotateVector({1, 0, 0}); }
    FVector GetRightVector() const { return RotateVector({0, 1, 0}); }
    FVector GetUpVector() const { return RotateVector({0, 0, 1}); }
    double AngularDistance(const FQuat& Q) const { return 2 * std::acos(FMath::Min(std::abs((Inverse() * Q).W), 1.0)); }

  private:
    static FQuat FromParts(const FVector& V, double Real) { return {V.X, V.Y, V.Z, Real}; }
    FVector Imaginary() const { return {X, Y, Z}; }
};
inline const FQuat FQuat::Identity(0, 0, 0, 1);

template <class T> FQuat TVector<T>::ToOrientationQuat() const {
    return FQuat({0, 0, 1}, std::atan2(Y, X)) * FQuat({0, 1, 0}, -std::atan2(Z, std::hypot(X, Y)));
}

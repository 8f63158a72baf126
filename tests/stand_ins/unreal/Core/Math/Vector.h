#pragma once

#include "Math/UnrealMathUtility.h"

struct FQuat;

template <class T> struct TVector {
    T X, Y, Z;
    static const TVector ZeroVector;
    TVector() : TVector(0, 0, 0) {}
    TVector(T InX, T InY, T InZ) : X(InX), Y(InY), Z(InZ) {}
    template <class U> explicit TVector(const TVector<U>& Other) : TVector(T(Other.X), T(Other.Y), T(Other.Z)) {}
    bool operator!=(const TVector& V) const { return X != V.X || Y != V.Y || Z != V.Z; }
    TVector operator+(const TVector& V) const { return {X + V.X, Y + V.Y, Z + V.Z}; }
    TVector operator-(const TVector& V) const { return {X - V.X, Y - V.Y, Z - V.Z}; }
    TVector operator*(const TVector& V) const { return {X * V.X, Y * V.Y, Z * V.Z}; }
    TVector operator/(const TVector& V) const { return {X / V.X, Y / V.Y, Z / V.Z}; }
    TVector operator*(T Scale) const { return {X * Scale, Y * Scale, Z * Scale}; }
    TVector operator/(T Scale) const { return *this * (1 / Scale); }
    TVector operator^(const TVector& V) const { return {Y * V.Z - Z * V.Y, Z * V.X - X * V.Z, X * V.Y - Y * V.X}; }
    T operator|(const TVector& V) const { return X * V.X + Y * V.Y + Z * V.Z; }
    T Size() const { return std::sqrt(*this | *this); }
    TVector GetSafeNormal() const { return IsNearlyZero() ? TVector() : *this / Size(); }
    bool IsNearlyZero() const { return Size() < 1e-4; }
    static T Dist(const TVector& A, const TVector& B) { return (A - B).Size(); }
    FQuat ToOrientationQuat() const;
};
template <class T> const TVector<T> TVector<T>::ZeroVector;
using FVector = TVector<double>;
using FVector3f = TVector<float>;

template <class T> struct TVector2 {
    T X, Y;
    TVector2(T InX = 0, T InY = 0) : X(InX), Y(InY) {}
};
using FVector2D = TVector2<double>;
using FVector2f = TVector2<float>;

struct FVector4 {
    double X, Y, Z, W;
    FVector4(double InX = 0, double InY = 0, double InZ = 0, double InW = 0) : X(InX), Y(InY), Z(InZ), W(InW) {}
};

#pragma once

#include "Math/Vector.h"

// Affine, for row vectors: the rows are the axes and the origin.
template <class T> struct TMatrix {
    T M[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    static const TMatrix Identity;
    TMatrix() = default;
    TMatrix(const FVector& X, const FVector& Y, const FVector& Z, const FVector& Origin) {
        T(*Next)[4] = M;
        for (const FVector& V : {X, Y, Z, Origin}) {
            (*Next)[0] = T(V.X);
            (*Next)[1] = T(V.Y);
            (*Next++)[2] = T(V.Z);
        }
    }
    template <class U> explicit TMatrix(const TMatrix<U>& Other) : TMatrix(Other.Row(0), Other.Row(1), Other.Row(2), Other.Row(3)) {}
    FVector Row(int32 Index) const { return {M[Index][0], M[Index][1], M[Index][2]}; }
    FVector TransformVector(const FVector& V) const { return Row(0) * V.X + Row(1) * V.Y + Row(2) * V.Z; }
    FVector TransformPosition(const FVector& V) const { return TransformVector(V) + Row(3); }
    TMatrix operator*(const TMatrix& Then) const { return {Then.TransformVector(Row(0)), Then.TransformVector(Row(1)), Then.TransformVector(Row(2)), Then.TransformPosition(Row(3))}; }
    T Determinant() const { return T(Row(0) | (Row(1) ^ Row(2))); }
    TMatrix Inverse() const {
        check(Determinant() != 0);
        const FVector A = (Row(1) ^ Row(2)) / Determinant(), B = (Row(2) ^ Row(0)) / Determinant(), C = (Row(0) ^ Row(1)) / Determinant();
        return {{A.X, B.X, C.X}, {A.Y, B.Y, C.Y}, {A.Z, B.Z, C.Z}, {-(A | Row(3)), -(B | Row(3)), -(C | Row(3))}};
    }
};
template <class T> const TMatrix<T> TMatrix<T>::Identity{};
using FMatrix = TMatrix<double>;
using FMatrix44f = TMatrix<float>;
